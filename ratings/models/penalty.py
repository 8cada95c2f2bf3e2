"""When RAPM's λ is tuned, and what it is until then. Reading this imports nothing heavy."""

# What cross-validation picks on a full NBA season, give or take.
DEFAULT_PENALTY = 3000.0
# With fewer games the error curve is too noisy to beat the default.
MIN_GAMES = 300
# A tuning uses a whole season of games. In October they reach back into the season before.
WINDOW_GAMES = 1230
