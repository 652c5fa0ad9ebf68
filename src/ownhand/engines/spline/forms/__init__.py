"""The spline engine's letters: their forms, their joins, the bank, and the characters that are built from them."""
