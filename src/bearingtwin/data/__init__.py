"""A user's recordings: the file readers and the sheet."""
