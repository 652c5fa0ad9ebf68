"""The judge of cuts, which tells a sound letter from one that tracing or cutting has spoiled."""
