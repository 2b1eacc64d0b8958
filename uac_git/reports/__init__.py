"""Results as text: commit messages, ALERTS.md and the manifest."""
