"""The test bench as a local web page. It calls the same functions as the command line."""
