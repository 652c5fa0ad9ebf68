"""From forms to words (Wang et al., section 4)."""
