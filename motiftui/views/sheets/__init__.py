"""Results as live tables: what their rows are, how each looks, and where it leads."""
