"""The posteriors behind `compare`. These modules see only arrays."""
