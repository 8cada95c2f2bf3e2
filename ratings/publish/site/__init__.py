"""The static site, rendered from the database alone."""
