"""The search of a small set: candidates from several sources are ranked by a Bayes factor against the background."""
