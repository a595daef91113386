"""Trees written as plain text, in the notation of one field or program."""
