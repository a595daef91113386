"""The suites behind scripts/benchmark: one module a job, on the shared harness."""
