"""The steps of revision 0002, one for each group of tables."""
