"""The operating system and the network: whole files, the cache, downloads and processes."""
