"""The Parquet tables that pass between stages. docs/tables.md describes their columns."""
