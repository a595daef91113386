"""What is built on the miners and the matcher."""
