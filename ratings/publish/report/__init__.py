"""The ranking report that readers get by email."""
