"""Learns from the index and its curators, and lets a new model serve only if it is no worse."""
