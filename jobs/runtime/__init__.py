"""What every job runs inside: the home folder, its settings, the lock and the record of runs."""
