"""Running jobs under SLURM."""
