"""When the thing in a mention happened."""
