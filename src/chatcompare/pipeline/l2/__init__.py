"""The L2 evaluation, as a kind of job."""
