"""The public Python names, signatures and command-line flags, held against tests/surface.txt.

To record additions: python tests/test_surface.py
"""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import nimatron
import nimatron.grading
from nimatron._cli import COMMANDS

SNAPSHOT = Path(__file__).with_name("surface.txt")
PROTOCOLS = {
    "__add__",
    "__bool__",
    "__contains__",
    "__getitem__",
    "__index__",
    "__iter__",
    "__len__",
    "__mul__",
}


def parameters(name, function):
    """A line for each parameter, so that a new optional one only adds a line."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"place {place}"
        if parameter.name != "self":
            yield f"{name}({parameter.replace(annotation=parameter.empty)}) {where}"


def names(name, thing):
    yield name
    if not inspect.isclass(thing):
        if callable(thing):
            yield from parameters(name, thing)
    elif issubclass(thing, Exception):
        yield from (f"{name} is a {base.__name__}" for base in thing.__bases__)
    else:
        if thing.__text_signature__ or hasattr(thing, "__dataclass_fields__"):
            yield from parameters(name, thing)
        for key in vars(thing):
            if key in PROTOCOLS:
                yield f"{name}.{key}"
            elif not key.startswith("_"):
                yield from names(f"{name}.{key}", getattr(thing, key))


def flags(command):
    usage = subprocess.check_output([sys.executable, "-m", "nimatron", command, "--help"], text=True)
    return (f"nimatron {command} {flag}" for flag in re.findall(r"(?m)^  (?:-\w[^,\n]*, )?(--[\w-]+)", usage))


def surface():
    lines = {f"preset {name} = {notation}" for name, notation in nimatron.PRESETS.items()}
    lines |= {f"bot {name}" for name in nimatron.BOTS}
    for module in [nimatron, nimatron.grading]:
        for name in module.__all__:
            lines.update(names(f"{module.__name__}.{name}", getattr(module, name)))
    for command in COMMANDS:
        lines.update(flags(command))
    return lines


def recorded():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


def test_the_surface_is_the_recorded_one():
    now = surface()
    assert sorted(recorded() - now) == [], "programs may rely on these"
    assert sorted(now - recorded()) == [], "record these with: python tests/test_surface.py"


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(recorded() | surface())), encoding="utf-8")
