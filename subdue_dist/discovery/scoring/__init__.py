"""The instances that count for a pattern, and what they are worth."""
