"""The job for each kind of proposal: it loads what the move of the same name needs."""
