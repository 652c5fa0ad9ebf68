"""The synthesis network of Graves, as Shah et al. use it. Only a baseline for the neural writer."""
