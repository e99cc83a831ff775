"""Keeps libraries from loading what the book does not use. Call it before they are imported."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

# These load SQLAlchemy, and serve only a page that asks for another way to run.
OTHER_CLIENTS = {
    "myst_nb.core.execute.cache": "NotebookClientCache",
    "myst_nb.core.execute.direct": "NotebookClientDirect",
}


def _real_client(stand_in: ModuleType, *arguments: Any, **options: Any) -> Any:
    module = stand_in.__name__
    if sys.modules[module] is stand_in:
        del sys.modules[module]
    return getattr(import_module(module), OTHER_CLIENTS[module])(*arguments, **options)


def spare_imports() -> None:
    # If this is installed, jsonschema spends a second on its grammars.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for module, client in OTHER_CLIENTS.items():
        stand_in = ModuleType(module)
        setattr(stand_in, client, partial(_real_client, stand_in))
        sys.modules.setdefault(module, stand_in)
