"""Tables and graph formats for other programs."""
