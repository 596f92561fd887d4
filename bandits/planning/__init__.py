"""The state of the LSD and memory models, and the search for their best blocks of pulls."""
