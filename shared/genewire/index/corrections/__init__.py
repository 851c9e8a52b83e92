"""Curators' corrections: the log that keeps them, and how they are laid over what the model says."""
