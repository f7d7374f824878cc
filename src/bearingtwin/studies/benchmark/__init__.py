"""The field's standard tasks with its standard baselines, as suites of the cross-rig study."""
