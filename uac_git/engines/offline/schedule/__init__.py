"""Events and deadlines."""
