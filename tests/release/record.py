"""Records what a release does, in a folder of fixtures/ that then never changes.

With that release installed: python -m tests.release.record VERSION
"""

import base64
import json
import pickle
import sys
import tempfile
from pathlib import Path

from tests.release import json_keys, pickles, seeded

FIXTURES = Path(__file__).with_name("fixtures")


def recorded(name):
    """The entries of every release's file of this name, each under its release and its own key."""
    return {
        (folder.name, key): entry
        for folder in sorted(FIXTURES.iterdir())
        for key, entry in json.loads((folder / f"{name}.json").read_text(encoding="utf-8")).items()
    }


def _pickled():
    for number, value in enumerate(pickles.samples()):
        data = base64.b64encode(pickle.dumps(value)).decode()
        yield f"{number} {type(value).__name__}", {"pickle": data, "contents": pickles.contents(value)}


def _keys():
    for form in json_keys.FORMS:
        with tempfile.TemporaryDirectory() as folder:
            yield form, sorted(json_keys.keys(form, Path(folder)))


def record(version):
    files = {
        "pickles": dict(_pickled()),
        "json-keys": dict(_keys()),
        "seeded": {case: seeded.results(case) for case in seeded.CASES},
    }
    (FIXTURES / version).mkdir(parents=True)
    for name, entries in files.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in entries.items())
        (FIXTURES / version / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    record(sys.argv[1])
