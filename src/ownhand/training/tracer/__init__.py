"""The tracer, which finds the centre line of the pen in a picture of writing."""
