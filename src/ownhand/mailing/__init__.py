"""One letter for each row of a table."""
