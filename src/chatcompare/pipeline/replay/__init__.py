"""Replaying every recording in a debug folder, as a kind of job."""
