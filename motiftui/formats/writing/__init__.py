"""What the writers of files share."""
