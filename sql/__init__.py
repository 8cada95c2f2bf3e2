"""Migrations, derived tables, public views and the queries that jobs run."""
