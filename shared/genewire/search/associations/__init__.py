"""Which genes go with which concepts, counted over all of an index's articles."""
