"""NBA player ratings that say how sure they are.

The names below are the public library. Each is imported when first used, so that the commands
which need none of them start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import RatingsError as RatingsError
    from .history import History as History
    from .library import find_player as find_player
    from .library import read_database as read_database
    from .library import read_games as read_games
    from .library import read_stints as read_stints
    from .models.plus_minus.fitting import fit as fit
    from .models.plus_minus.on_off import on_off as on_off
    from .models.plus_minus.results import Fit as Fit
    from .models.plus_minus.results import Statistic as Statistic
    from .models.plus_minus.tuning import Tuning as Tuning
    from .models.shooting.season import project_shooting as project_shooting
    from .models.shooting.shrinkage import Prior as Prior
    from .models.shooting.shrinkage import empirical_bayes as empirical_bayes
    from .models.shooting.shrinkage import james_stein as james_stein
    from .models.shooting.shrinkage import normal_posterior as normal_posterior
    from .models.shooting.shrinkage import talent_prior as talent_prior
    from .models.shooting.totals import project_totals as project_totals
    from .publish.curve import curve_svg as curve_svg
else:
    _EXPORTS = {
        ".errors": ["RatingsError"],
        ".library": ["find_player", "read_database", "read_games", "read_stints"],
        ".history": ["History"],
        ".models.plus_minus.fitting": ["fit"],
        ".models.plus_minus.on_off": ["on_off"],
        ".models.plus_minus.results": ["Fit", "Statistic"],
        ".models.plus_minus.tuning": ["Tuning"],
        ".models.shooting.season": ["project_shooting"],
        ".models.shooting.shrinkage": [
            "Prior",
            "empirical_bayes",
            "james_stein",
            "normal_posterior",
            "talent_prior",
        ],
        ".models.shooting.totals": ["project_totals"],
        ".publish.curve": ["curve_svg"],
    }
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)

    def __getattr__(name):
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
