"""The explorers. Call one in a cell of its own:

    explore.icon_array()
    explore.icon_array("spam")
    explore.icon_array(prior=0.02, false_alarm_rate=0.1)

Each is a file in gallery/, loaded when it is first used.
"""

import pkgutil
from importlib import import_module
from typing import Any

from bayeslab.explore import gallery


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(gallery.__path__)]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"There is no explorer {name!r}. Try: {', '.join(__dir__())}.")
    return getattr(import_module(f"{gallery.__name__}.{name}"), name)
