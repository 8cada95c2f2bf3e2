"""Feeds and files in, canonical frames out. A format's quirks end in its reader."""
