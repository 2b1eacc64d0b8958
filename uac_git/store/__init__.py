"""Git, the lock, transactions and the logs."""
