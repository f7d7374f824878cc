"""Real recordings: the public catalogues, downloads and file readers."""
