"""From a page to its text: the recogniser, decoding with a lexicon, and matching a transcript."""
