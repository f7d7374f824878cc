"""The machine around the bearing, and the sensor that records both. It knows nothing of the defects.

`settings.Machine` describes one, and imports neither NumPy nor `simulation.parameters`.

`recording.record` is the whole stage. It takes one channel of the bench at the solver's rate, and returns it
as recorded. With `machine=None` that is `measurement.measure` of the resampled channel, and nothing else:

    record(vibration_g, shaft_rad, sample_rate_hz, measurement, dynamics, seed, channel, machine, stride)

`vibration_g` has `stride` values for each sample of the recording, and `shaft_rad` has one.

`drawing.draw_machine` draws a machine from the ranges in `simulation.ranges`. `record` does so itself, from
its seed, for a machine whose `random` is set.
"""
