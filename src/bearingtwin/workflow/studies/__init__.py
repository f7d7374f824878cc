"""What each study trains and shows, as jobs."""
