"""The neural writer: a style encoder, a letter planner and a stroke decoder."""
