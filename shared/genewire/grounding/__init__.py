"""From a name, an ID or a list of them to genes. Every interface goes through the `Grounder`."""
