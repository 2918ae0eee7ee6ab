"""The views that methods have of their own, each in a module of the method's name."""
