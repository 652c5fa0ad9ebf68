"""The engines, which each fit a model to a writer's lines and write words with it."""
