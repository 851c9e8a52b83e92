"""Taking records from files to the index: on this machine (`local_run`), or in the services (`service_steps`)."""
