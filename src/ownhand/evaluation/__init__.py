"""Measuring the current models on held-out writers, with nothing but Ownhand itself."""
