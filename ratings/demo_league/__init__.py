"""An invented league with known abilities, written out as the feed would serve it."""
