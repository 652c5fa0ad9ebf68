"""The labeller, which gives each point of a line its letter."""
