"""The names of genes and of the other types, and the tables that they come from."""
