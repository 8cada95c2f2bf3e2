"""The `ratings` command. Only here are imports delayed, to keep `--help` and `top` quick."""
