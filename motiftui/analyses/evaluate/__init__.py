"""Score a run against known sites."""
