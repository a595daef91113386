"""Results as lines, summaries and pictures."""
