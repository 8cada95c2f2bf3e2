"""Every published interval is a central 95% one. SQL and the site's script repeat these figures."""

TAIL = 0.025  # on each side
QUANTILES = (TAIL, 1 - TAIL)
Z_95 = 1.959963984540054  # the normal distribution's quantile at 1 − TAIL
