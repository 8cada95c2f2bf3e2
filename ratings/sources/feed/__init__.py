"""The NBA's liveData feed: asking it politely, and keeping what it answers."""
