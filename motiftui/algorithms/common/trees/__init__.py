"""What the methods that compare species share."""
