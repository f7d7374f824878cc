"""From recordings to windows: check, split by bearing or in time, then resample, then cut."""
