"""The jobs that run the library against a home folder, and the command line."""
