"""Cards, envelopes and forms: where on the paper each text goes, and making it fit there."""
