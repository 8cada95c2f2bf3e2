"""`python -m ratings.jobs` is the `ratings` command."""

from .cli.app import main

main()
