"""Words with mismatches: their windows, ranking and significance."""
