"""Public data sets: their files, labels and downloads."""
