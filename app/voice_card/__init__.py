"""Voice cards and their enforcement."""
