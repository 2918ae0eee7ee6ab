"""Files of intervals: peaks and sites."""
