"""Optional packages, loaded on first use."""

from importlib import import_module


def require(extra: str, *modules: str) -> None:
    """Import the modules that an extra provides, or raise an error with the line that installs it."""
    for module in modules:
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(
                f'This needs {module}, which is optional. Install it with: pip install "nimatron[{extra}]"',
                name=module,
            ) from error
