"""From a writer's letters to their forms (Wang et al., section 3)."""
