"""The steps (hash, plan, compute, aggregate), written once for every kind of job."""
