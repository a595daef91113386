"""The data types: forests, patterns and options."""
