"""Every vector intrinsic, and the choice of CPU."""
