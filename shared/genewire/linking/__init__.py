"""From a name to the concepts that it may mean, and how likely each is."""
