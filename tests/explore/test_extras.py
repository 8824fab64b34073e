import pytest

import nimatron
from tests.explore.helpers import python

OPTIONAL = ["numpy", "matplotlib", "networkx", "anywidget", "traitlets", "pettingzoo", "gymnasium", "IPython"]


def test_the_package_offers_all_of_the_compiled_module_and_lists_what_it_loads_late():
    compiled = {name for name in dir(nimatron._core) if not name.startswith("_")}
    assert compiled <= set(nimatron.__all__) <= set(dir(nimatron))


def test_generated_grpc_stubs_import_beside_the_package(tmp_path, monkeypatch):
    (tmp_path / "nimatron/v1").mkdir(parents=True)
    (tmp_path / "nimatron/v1/game_pb2.py").write_text("NAME = 'stub'")
    monkeypatch.chdir(tmp_path)
    source = "import nimatron; from nimatron.v1 import game_pb2; print(game_pb2.NAME, nimatron.nim(3))"
    assert python(source) == "stub nim 3\n"


def test_importing_drawing_and_the_command_load_no_optional_package():
    loaded = python(
        "import sys, nimatron, nimatron._cli\n"
        "from nimatron import *\n"
        "p = Position('classic')\n"
        "p._repr_svg_(), p.explain()._repr_html_(), measure('easy', p)._repr_html_()\n"
        f"print([name for name in {OPTIONAL} if name in sys.modules])"
    )
    assert loaded == "[]\n"


@pytest.mark.parametrize(
    ("call", "extra"),
    [
        ("plot_sequence(sequence('kayles', 9))", "plot"),
        ("plot_outcomes('nim 3 3')", "plot"),
        ("to_networkx('nim 3')", "graph"),
        ("widget()", "widget"),
        ("env()", "pettingzoo"),
    ],
)
def test_a_missing_extra_gives_the_line_that_installs_it(call, extra):
    message = python(
        f"import sys; sys.modules.update(dict.fromkeys({OPTIONAL}))\n"
        "from nimatron import *\n"
        f"try: {call}\n"
        "except ImportError as error: print(error)"
    )
    assert message.endswith(f'pip install "nimatron[{extra}]"\n')
