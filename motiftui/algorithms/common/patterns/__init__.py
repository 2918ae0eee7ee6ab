"""What the pattern methods share."""
