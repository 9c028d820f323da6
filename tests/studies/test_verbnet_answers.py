import pytest

from sprl.data.verbnet import load_verbnet
from sprl.studies.verbnet import verbnet_answers
from tests.data.verbnet_sample import write_verbnet
from tests.studies.pairs import pair


@pytest.fixture(scope="module")
def verbnet(tmp_path_factory):
    return load_verbnet(write_verbnet(tmp_path_factory.mktemp("lexicon") / "verbnet3.4"))


@pytest.mark.parametrize(
    ("text", "lemma", "cell", "readings"),
    [
        ("Dogs/A bit/P Kim/O", "bite", "active subject", "bite-1:Agent"),
        ("Dogs/O bit/P Kim/A", "bite", "active object", "bite-1:Patient"),
        ("Kim/A was bitten/P by “ dogs/O ”", "bite", "passive subject", "bite-1:Patient"),
        ("Kim/O was bitten/P by dogs/A", "bite", "passive object", "bite-1:Agent"),
        ("Ice/A cracked/P", "crack", "active subject", "crack-6:Patient"),
        ("Kim/A cracked/P ice/O", "crack", "active subject", "crack-6:Agent"),
        ("We/O gave/P money/A", "give", "active object", "pass-4.1-1:Theme"),
        ("We/O gave/P Kim/A money/O", "give", "active object", "pass-4.1-1:Recipient"),
        ("We/O gave/P Kim/O money/A", "give", "active object", "pass-4.1-1:Theme"),
        ("What/A we/O gave/P Kim/O", "give", "active object", "pass-4.1-1:Theme"),
        ("Kim/A was given/P money/O by us/O", "give", "passive subject", "pass-4.1-1:Recipient"),
        ("Kim/O was given/P money/A", "give", "passive object", "pass-4.1-1:Theme"),
        ("We/O handed/P it/A over/P", "hand", "active object", "pass-4.1:Theme"),
        ("We/O gave/P it/A up/P", "give", "active object", ""),
        ("We/O gave/P to/a Kim/A", "give", "active object", ""),
        ("Dogs/A nip/P Kim/O", "nip", "active subject", "bite-1:Agent sting-3:Stimulus"),
    ],
)
def test_the_argument_gets_its_role(verbnet, text, lemma, cell, readings):
    assert set(verbnet_answers([pair(text, *cell.split(), lemma=lemma)], verbnet)["readings"]) == {readings}


@pytest.mark.parametrize(
    ("text", "lemma", "cell", "animacy", "location"),
    [
        ("Dogs/A bit/P Kim/O", "bite", "active subject", "yes", "no"),
        ("Kim/A left/P", "leave", "active subject", "no", "yes"),
        ("Dogs/A nip/P Kim/O", "nip", "active subject", "ambiguous", "no"),
        ("Dogs/A bite/P", "bite", "active subject", "no frame fits", "no frame fits"),
        ("Dogs/A queke/P", "queke", "active subject", "not in VerbNet", "not in VerbNet"),
        ("Kim/A left/P", "leave", "unknown unknown", "no tree", "no tree"),
    ],
)
def test_only_agreeing_readings_answer(verbnet, text, lemma, cell, animacy, location):
    answers = verbnet_answers([pair(text, *cell.split(), lemma=lemma)], verbnet).set_index("question")["answer"]
    assert (answers["animacy"], answers["change_of_location"]) == (animacy, location)
