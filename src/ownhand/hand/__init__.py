"""A hand: the labelled samples, and the models of letters, joins and spacing fitted to them."""
