"""Recipes for the shipped models. Needs the extra `train`."""
