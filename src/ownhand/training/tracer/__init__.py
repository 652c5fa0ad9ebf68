"""The tracer, which finds the centre line of the pen in the picture of a line."""
