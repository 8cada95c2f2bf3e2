"""Who was on the floor and what happened there, worked out from canonical events."""
