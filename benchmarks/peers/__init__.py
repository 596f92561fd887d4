"""Running other libraries, and finding exact answers, for the benchmark areas."""
