"""Today's code against what each release did. A failure here is mended in the code, not in the fixtures."""

import base64
import pickle

import pytest

import nimatron
from nimatron._cli import COMMANDS
from tests.release import json_keys, pickles, seeded
from tests.release.record import recorded


def each(name):
    cases = [
        pytest.param(key, entry, id=f"{release} {key}") for (release, key), entry in recorded(name).items()
    ]
    assert cases
    return pytest.mark.parametrize(("key", "then"), cases)


def without_additions(now, then):
    """`now` without the fields that `then` lacks, at any depth."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_additions(now[name], then[name]) for name in now if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


@each("seeded")
def test_seeded_results_and_the_order_of_moves_stay_as_they_were(key, then):
    assert without_additions(seeded.results(key), then) == then


@each("pickles")
def test_a_pickle_of_a_release_loads_whole(key, then):
    value = pickle.loads(base64.b64decode(then["pickle"]))
    assert type(value).__name__ == key.split()[1]
    assert without_additions(pickles.contents(value), then["contents"]) == then["contents"]


@each("json-keys")
def test_the_commands_json_keeps_every_key_and_its_type(key, then, tmp_path):
    assert sorted(set(then) - json_keys.keys(key, tmp_path)) == []


def test_the_json_of_every_subcommand_is_guarded():
    assert {form.split()[0] for form in json_keys.FORMS} == set(COMMANDS)


def test_every_class_has_a_sample_to_pickle_or_a_reason_to_have_none():
    classes = {name for name in nimatron.__all__ if isinstance(getattr(nimatron, name), type)}
    # The first is a view, and the rest hold a server's key and connections.
    unpicklable = {"LegalMoves", "GameEvent", "RemoteGame", "Server"}
    assert classes - {type(value).__name__ for value in pickles.samples()} == unpicklable


def test_every_ruleset_has_seeded_results():
    seen = {part.ruleset for text in seeded.SMALL for part in nimatron.Position(text).components}
    assert seen == {ruleset.name for ruleset in nimatron.rulesets()}, "give each ruleset STATES in seeded.py"
