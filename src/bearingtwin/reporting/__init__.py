"""Tables as CSV, Markdown and LaTeX, the provenance, and the report."""
