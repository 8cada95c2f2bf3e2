"""What readers are told, in the same words on the site, in email and by commands."""

EARLY_SEASON_GAMES = 150  # ten for each team

EARLY = (
    "So few games say little, and RAPM's order is mostly luck. The forecast is the better guide."
)
OFF_CENTRE = (
    "RAPM shrinks everyone toward zero, but its intervals allow that better players play more: "
    "a starter's reaches further up, and a reserve's further down."
)
OFF_CENTRE_PAIR = (
    "RAPM shrinks everyone toward zero, but the interval and the chance allow that better players "
    "play more, so they can favour the player with the lower rating."
)
OFF_CENTRE_RANGE = (
    "True ratings are further apart than shrunk ones, so the interval can lie above the estimate."
)
