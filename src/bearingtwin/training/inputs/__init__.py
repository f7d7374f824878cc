"""One module an input: what a network sees of each window. The registry names each.

Each has `compute(windows, sample_rate_hz, rpm, bearing)`, which takes (windows, channels, samples) and
returns named columns with one row a window. Columns of single numbers together form one channel of the
network's input, and any other column is a channel of its own.
"""
