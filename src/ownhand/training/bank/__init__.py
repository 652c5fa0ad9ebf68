"""The letter bank, whose forms are averages over many writers."""
