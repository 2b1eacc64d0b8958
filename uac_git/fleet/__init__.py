"""One command over many memories, in local processes or on a cluster."""
