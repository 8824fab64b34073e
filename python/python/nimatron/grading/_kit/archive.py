"""The kit's zip: a script, the assignment as students may have it, and Nimatron built for their systems."""

from __future__ import annotations

import platform
import sys
from pathlib import Path

from nimatron._core import InvalidArgument, __version__

from .._assignment.assignment import Assignment
from .._reports.bundle import own_files, wheel_files
from .._text import number, write_zip

_SCRIPT = '''\
"""Checks your work as the grader will: python3 check.py FILE..."""

import importlib
import sys
from pathlib import Path

KIT = Path(__file__).resolve().parent
if sys.version_info < (3, 10):
    sys.exit("This kit needs Python 3.10 or later.")
if sys.platform == "win32":
    sys.exit("On Windows, run this kit in WSL.")
for build in sorted((KIT / "grader" / "lib").iterdir()):
    sys.path.insert(0, str(build))
    try:
        importlib.import_module("nimatron._core")
        break
    except ImportError:  # it was built for another system
        sys.path.pop(0)
else:
    sys.exit("Nothing in this kit was built for your system. Ask your teacher for a kit that has it.")
try:
    from nimatron.grading._kit_run import main

    sys.exit(main(KIT, sys.argv[1:]))
except ModuleNotFoundError as error:
    sys.exit(f"This kit needs a package: {sys.executable} -m pip install {error.name}")
'''

_README = """\
{title}

Check your work before you hand it in. Name its files, or its folder or zip:

    python3 check.py {file}

You need Python 3.10 or later, on Linux, macOS or WSL. This kit was built for {systems}.

The kit covers {points} of the {total} points. Where a part draws its positions at random, your teacher's
grader draws others of the same kind, so code that is only sometimes right may score a little differently.
"""


def write_kit(assignment: Assignment, files: dict[str, bytes], points: float, path: Path) -> list[str]:
    """Write the zip, and return the systems that it runs on: this one, and that of each wheel at hand."""
    wheels = sorted(assignment.folder.glob(f"nimatron-{__version__}-*.whl"))
    builds = {
        wheel.stem.rpartition("-")[2]: wheel_files(wheel) for wheel in wheels if "-win" not in wheel.name
    }
    if sys.platform != "win32":
        builds.setdefault(f"{sys.platform}_{platform.machine()}", own_files())
    if not builds:
        raise InvalidArgument(
            "a kit does not run on Windows itself: put a Linux or macOS wheel beside the assignment"
        )
    readme = _README.format(
        title=assignment.title,
        file=assignment.file or "YOUR-FILE",
        systems=", ".join(builds),
        points=number(points),
        total=number(assignment.points),
    )
    members = {"check.py": _SCRIPT.encode(), "README.txt": readme.encode()}
    members |= {f"grader/{name}": data for name, data in files.items()}
    members |= {
        f"grader/lib/{system}/{name}": data for system, own in builds.items() for name, data in own.items()
    }
    write_zip(path, {f"{path.stem}/{name}": data for name, data in members.items()})
    return list(builds)
