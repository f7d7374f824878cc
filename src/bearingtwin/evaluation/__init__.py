"""Scores, embeddings and statistics of trained runs."""
