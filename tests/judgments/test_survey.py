from itertools import pairwise

import pandas as pd
import pytest

from sprl.cli.main import main
from sprl.report.findings import read_table
from sprl.report.judgments_survey import survey_page
from sprl.studies.judgments.lists import practice_trials, trial_lists
from sprl.studies.judgments.words import ItemSet

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})"


@pytest.fixture(scope="module")
def short_survey(tmp_path_factory):
    sets = [ItemSet('=Kim "<b>" </script>', "see", "saw", "sad", "cat", "cup", f"dax{c}", "fep", "wug") for c in "abcd"]
    page = tmp_path_factory.mktemp("survey") / "survey.html"
    page.write_text(survey_page(trial_lists(sets, 0), practice_trials()), encoding="utf-8")
    return page.as_uri()


def start(context, address, participant):
    page = context.new_page()
    page.goto(address)
    page.keyboard.insert_text(participant)
    page.keyboard.press("Enter")
    return page


def answer(page, ratings):
    for rating in ratings:
        page.keyboard.type(f"{rating}\n")


def saved(page, action, folder):
    with page.expect_download() as download:
        action()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return pd.read_csv(file, dtype={"participant": str})


def test_a_participant_finishes_by_keyboard_and_analyze_reads_the_file(context, tmp_path, capsys):
    materials, downloads, results = (tmp_path / name for name in ("materials", "downloads", "results"))
    main(["judgments", "make", "--output", str(materials)])
    page = start(context, f"{(materials / 'survey.html').as_uri()}?list=6", "007")
    page.keyboard.press("Enter")  # with nothing chosen
    assert page.inner_text("#place") == "Practice 1 of 4"
    ratings = [number * number % 7 % 5 + 1 for number in range(68)]
    answer(page, ratings[:30])
    on_screen = [page.inner_text(part) for part in ("#sentence", "#question", "#place")]
    page.reload()
    assert [page.inner_text(part) for part in ("#sentence", "#question", "#place")] == on_screen
    assert on_screen[2] == "Question 27 of 64"
    answer(page, ratings[30:-1])
    rows = saved(page, lambda: answer(page, ratings[-1:]), downloads)

    assert list(rows["rating"]) == ratings
    assert list(rows.loc[30, ["sentence", "question"]]) == on_screen[:2]
    assert all(before != after for before, after in pairwise(rows["item"][4:]))
    planned = read_table(materials / "trials.csv").query("list == 6").set_index("trial").drop(columns="order")
    given = rows[4:].set_index("trial")[planned.columns]
    pd.testing.assert_frame_equal(given.sort_index(), planned.sort_index(), check_dtype=False)

    main(["judgments", "analyze", str(downloads), "--output", str(results)])
    assert "64 ratings of 16 items. Participants: 1 on objects." in capsys.readouterr().out
    assert list(read_table(results / "scores.csv")["rating"]) == ratings[4:]


def test_answers_outlast_a_closed_tab_a_second_tab_and_the_next_participant(context, short_survey, tmp_path):
    page = start(context, short_survey, "Zoë, A")
    answer(page, [1] * 6)
    page.close()
    first, second = (start(context, short_survey, "Zoë, A") for _ in range(2))
    answer(second, [2] * 3)
    answer(first, [5])  # to a question that is out of date
    answer(first, [3] * 11)
    first.click("#another")
    first.keyboard.type("B\n")
    answer(first, [4] * 5)
    first.goto(f"{short_survey}?stored")
    rows = saved(first, first.get_by_text("Save Zoë").click, tmp_path)
    assert list(rows["rating"]) == [1] * 6 + [2] * 3 + [3] * 11
    assert set(rows["participant"]) == {"Zoë, A"}
    assert list(saved(first, first.get_by_text("Save B").click, tmp_path)["rating"]) == [4] * 5


def test_a_reload_is_survived_without_storage_and_text_stays_text(context, short_survey, tmp_path):
    context.add_init_script(NO_STORAGE)
    page = start(context, f"{short_survey}?list=5&PROLIFIC_PID=p1", "")
    page.on("dialog", lambda dialog: dialog.accept())
    answer(page, [2] * 6)
    page.reload()
    assert page.inner_text("#place") == "Question 3 of 16"
    assert "cannot store" in page.inner_text("#problem")
    assert page.inner_text("#sentence").startswith('=Kim "<b>" </script> ')
    rows = saved(page, page.get_by_text("Save answers so far").click, tmp_path)
    assert list(rows["participant"]) == ["p1"] * 6
    assert rows["sentence"][5].startswith('\'=Kim "<b>"')


def test_a_link_to_a_list_that_does_not_exist_starts_nothing(context, short_survey):
    page = context.new_page()
    page.goto(f"{short_survey}?list=9")
    assert "list 9, which does not exist" in page.inner_text("#problem")
    assert page.is_hidden("#welcome")
