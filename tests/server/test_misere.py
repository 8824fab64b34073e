import nimatron
from tests.server.client import ENUM, refused


def test_a_quotient_has_all_that_a_client_needs_to_multiply(serve):
    sent, own = serve().client.GetQuotient(notation="kayles").quotient, nimatron.quotient("kayles")
    assert (sent.order, sent.period, sent.preperiod, sent.HasField("upto")) == (40, 12, 71, False)
    assert sorted(sent.elements[index] for index in sent.lost) == sorted(own.lost)
    assert tuple(sent.elements[index] for index in sent.heap_elements) == own.heap_elements
    assert tuple((relation.word, relation.name) for relation in sent.relations) == own.relations
    for generator in sent.generators:
        products = [own.multiply(generator.letter, name) for name in sent.elements]
        assert [sent.elements[index] for index in generator.products] == products


def test_a_quotient_that_keeps_growing_is_refused_with_how_far_it_got(serve):
    client = serve("--max-work", 100_000).client
    with refused("RESOURCE_EXHAUSTED", "BUDGET_EXCEEDED", "proved up to heap"):
        client.GetQuotient(notation="octal(4.7)")
    assert client.GetQuotient(rules={"notation": "octal(4.7)"}, upto=12).quotient.upto == 12
    for fields, saying in [
        ({"notation": "wythoff"}, "no quotient"),
        ({"notation": "nim", "upto": -1}, "upto"),
    ]:
        with refused("INVALID_ARGUMENT", "INVALID_ARGUMENT", saying):
            client.GetQuotient(**fields)


def test_genera_come_with_an_analysis_and_a_sequence_when_asked_for(serve):
    client = serve().client
    reply = client.Analyse(notation="kayles 5", genus=True)
    assert (reply.genus.text, reply.genus.exponents, reply.tame) == ("4^146", ["1", "4", "6"], False)
    assert not client.Analyse(notation="kayles 5").HasField("genus")
    pages = client.pages("GetSequence", notation="octal(0.123)", upto=250, misere_outcomes=True, genera=True)
    own = nimatron.sequence("octal(0.123)", 250)
    assert [genus.text for page in pages for genus in page.genera] == list(map(str, own.genera()))
    assert [
        outcome == ENUM.OUTCOME_WIN for page in pages for outcome in page.misere_outcomes
    ] == own.misere_wins()


def test_a_bot_plays_huge_misere_kayles(serve):
    client = serve().client
    game = client.table("misere kayles 1000000000000000000", players=["PLAYER_PERFECT", "PLAYER_HUMAN"]).game
    analysis = client.Analyse(notation=game.notation).analysis
    assert (analysis.outcome, analysis.method) == (ENUM.OUTCOME_LOSS, ENUM.METHOD_QUOTIENT)
