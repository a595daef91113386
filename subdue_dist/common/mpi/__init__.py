"""Ranks, launching, stops, checkpoints and the task queue."""
