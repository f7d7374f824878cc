"""How the shipped diagnoser does on labelled rigs."""
