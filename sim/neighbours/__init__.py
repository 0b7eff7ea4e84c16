"""`sim neighbours`: what one address can do to everybody else."""
