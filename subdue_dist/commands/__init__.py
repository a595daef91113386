"""One module a command, beside the options and output that they share."""
