"""The zip that Gradescope takes as an autograder."""

from __future__ import annotations

import platform
import re
import sys
import zipfile
from pathlib import Path

import nimatron._core as _core
from nimatron._core import InvalidArgument, __version__

from .._assignment.assignment import Assignment
from .._text import read, write_zip

_REQUIRES_NIMATRON = re.compile(r"(?im)^[ \t]*nimatron(?![-\w.])(?:.*\\\n)*.*\n?")

_SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. Add a language's packages to the list.
set -euo pipefail
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y {packages}
python3 -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Choose Ubuntu 22.04 or later as the image")'
python3 -c 'import tomllib' 2>/dev/null || python3 -c 'import tomli' 2>/dev/null ||
    python3 -m pip install --target lib tomli
if [ -f requirements.txt ]; then
    PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -r requirements.txt
fi
if ! PYTHONPATH=lib python3 -c 'import nimatron'; then
    echo "The Nimatron in this bundle does not run on this image. Put a manylinux x86-64 wheel of it" >&2
    echo "beside the assignment, and make the bundle again." >&2
    exit 1
fi
# A mistake in the assignment should fail the build, and not the first student.
PYTHONPATH=lib python3 -m nimatron grade assignment.toml
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p marks results
# On a kernel without Landlock, these modes keep a submission from the solver and the results.
chmod go-rwx ./*
status=0
PYTHONPATH="$PWD/source/lib" python3 -m nimatron grade source/assignment.toml submission \\
    --single --regrade --out marks || status=$?
if [ -f marks/submission/results.json ]; then
    cp marks/submission/results.json results/results.json
fi
exit "$status"
"""


def _nimatron(folder: Path) -> dict[str, bytes]:
    """Nimatron's files for x86-64 Linux: those of a wheel in the folder, or else this very copy."""
    pattern = f"nimatron-{__version__}-*linux*_x86_64.whl"
    if wheels := [each for each in sorted(folder.glob(pattern)) if "musllinux" not in each.name]:
        return wheel_files(wheels[0])
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise InvalidArgument(
            f"Gradescope needs Nimatron built for x86-64 Linux: put a wheel named {pattern} beside the "
            "assignment, or make the bundle on such a machine"
        )
    return own_files()


def wheel_files(path: Path) -> dict[str, bytes]:
    """What a wheel would install."""
    try:
        with zipfile.ZipFile(path) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
    except zipfile.BadZipFile as error:
        raise InvalidArgument(f"{path} is not a wheel: {error}") from None


def own_files() -> dict[str, bytes]:
    """The files of this very copy of Nimatron."""
    package, core = Path(__file__).parents[2], Path(_core.__file__)
    files = {
        f"nimatron/{each.relative_to(package)}": each.read_bytes()
        for each in sorted(package.rglob("*"))
        if each.is_file() and "__pycache__" not in each.parts
    }
    return files | {f"nimatron/{core.name}": core.read_bytes()}


def write_bundle(assignment: Assignment, path: Path) -> None:
    """Write the zip. It carries Nimatron, because no package index does: anyone could take that name."""
    files = {"assignment.toml": assignment.path.read_bytes()}
    for each in (*assignment.support_files, *assignment.teacher_files):
        if ".." in each.parts or not each.is_relative_to(assignment.folder):
            raise InvalidArgument(f"to be bundled, {each} must be in the assignment's folder")
        files[each.relative_to(assignment.folder).as_posix()] = each.read_bytes()
    if (requirements := assignment.folder / "requirements.txt").is_file():
        files["requirements.txt"] = _REQUIRES_NIMATRON.sub("", read(requirements, "requirements")).encode()
    files |= {f"lib/{name}": data for name, data in _nimatron(assignment.folder).items()}
    packages = "python3 python3-pip" + (" build-essential" if assignment.build else "")
    scripts = {"setup.sh": _SETUP.format(packages=packages).encode(), "run_autograder": _RUN.encode()}
    write_zip(path, scripts | files, runnable=scripts)
