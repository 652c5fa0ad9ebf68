"""Made-up text and pen ink, which stand in for what the data lacks."""
