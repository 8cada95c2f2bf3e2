"""RAPM's λ before there is a tuning. It stands apart so that reading it imports nothing."""

# What cross-validation picks on a full NBA season, give or take.
DEFAULT_PENALTY = 3000.0
# With fewer games the error curve is too noisy to beat the default.
MIN_GAMES = 300
