"""Files, tokens and notes: what the readers and writers of both programs share."""
