"""Running unattended: the timetable, health checks, alerts and mail."""
