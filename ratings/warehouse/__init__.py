"""The working DuckDB database: loading, rebuilding, and the snapshots of each night."""
