"""Arrays, hashes, compiled kernels and forests. Nothing here knows of text or genes."""
