"""What the results of both programs have in common, and the registry of their kinds."""
