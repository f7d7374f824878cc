"""A local web page that diagnoses, trends and simulates, with the functions of the command line."""
