"""Taking records from files to the index: on this machine (`local`), or as jobs for the services (`steps`)."""
