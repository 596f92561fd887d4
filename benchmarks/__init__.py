"""Timings of every feature beside its peers. Run `python -m benchmarks --help`."""
