"""How a command ended, for the shell and for the scheduler."""

FAILED, BAD_INPUT, INCOMPLETE, BUSY = 1, 2, 3, 4
