"""Whether sites gather at the sequences' centres."""
