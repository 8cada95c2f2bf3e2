"""Plus-minus models: what happens to the score while each player is on court."""
