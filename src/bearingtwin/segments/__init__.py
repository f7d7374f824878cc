"""From recordings to windows: split in time first, then resample, then cut."""
