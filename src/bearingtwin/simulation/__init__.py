"""The virtual test bench: its parameters, sweeps over them, and runs of the Modelica library."""
