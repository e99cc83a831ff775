"""Every place where the book changes Sphinx or myst-nb from inside, or reads their private state.

pyproject.toml pins their versions for this package's sake. Check each patch when raising a pin.
"""


def replace(*patches: tuple[object, str, object]) -> None:
    for owner, name, replacement in patches:
        getattr(owner, name)  # fails if a new version has renamed it
        setattr(owner, name, replacement)
