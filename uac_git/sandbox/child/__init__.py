"""What runs in the child process. It imports nothing else of uac_git."""
