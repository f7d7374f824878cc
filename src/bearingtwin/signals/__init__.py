"""Signal processing shared by every stage."""
