"""What readers get: the database file, the site and the email."""
