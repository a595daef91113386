"""The public functions. Each checks its options, then starts a job on the ranks."""
