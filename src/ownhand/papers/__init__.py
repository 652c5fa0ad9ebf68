"""What the two papers describe and the product does not use: the classic pipeline, and networks to compare with."""
