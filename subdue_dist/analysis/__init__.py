"""What is built on the engines."""
