"""The segment, describe and classify pipeline of Shah et al."""
