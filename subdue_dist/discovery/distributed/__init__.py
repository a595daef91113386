"""The parallel protocol: partition, search each part, broadcast, evaluate, collect."""
