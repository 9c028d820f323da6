"""`sprl explain`"""

from pathlib import Path
from typing import Any

from sprl.cli.output import output_folder
from sprl.errors import SprlError
from sprl.progress import say


def explain(
    model: str,
    sentence: str,
    predicate: str = "",  # text is plain `str` throughout, or the parser would read the word null as no value
    argument: str = "",
    modifier: str = "",
    predicate_start: int | None = None,
    argument_start: str = "",
    parse: str | None = None,
    target: str = "",
    against: str = "",
    rule: str = "",
    layer: str = "0",
    shap: bool = False,
    html: str | None = None,
    output: str | None = None,
) -> None:
    """Show what each word and span contributes to a decision.

    Args:
        model: A run, or the hub name or folder of a classifier or language model.
        sentence: The text. A masked language model fills in ___, and a causal one predicts the next word.
        predicate: For a run, the verb.
        argument: For a run, the argument, or several of the predicate's with | between them.
        modifier: The phrases inside the arguments that count as MOD, with | between them.
        predicate_start: The character, from 0, at which the predicate starts, if it occurs twice.
        argument_start: The same for each argument, with commas between them.
        parse: A CoNLL-U file that holds the sentence, or `spacy`. The pairs and their spans then come from the tree.
        target: The properties, labels or words to explain, with commas between them. By default all of a run's
            properties, or another model's likeliest output.
        against: A label or word whose logit is subtracted from the target's.
        rule: marginal, shapley, additive or cd-t, or several with commas between them. By default marginal for an
            encoder, and for a decoder shapley unless that runs away.
        layer: The partition layer, from 0, with -1 for the last; or several, as in 0,-1.
        shap: Show a classifier's SHAP values too. Needs sprl[peers].
        html: A self-contained page to write.
        output: A folder for the page and the table of contributions.
    """
    if html is not None and Path(html).suffix.lower() not in (".html", ".htm"):
        raise SprlError(f"--html {html} must be a file whose name ends in .html.")
    folder = None if output is None else output_folder(output, "explain")
    how: dict[str, Any] = {
        "target": _items(target, ","),
        "rule": _items(rule, ","),
        "layer": _numbers(layer, "--layer"),
        "shap": shap,
    }
    pair: dict[str, Any] = {
        "predicate": predicate or None,
        "argument": _items(argument, "|"),
        "modifier": _items(modifier, "|"),
        "predicate_start": predicate_start,
        "argument_start": _numbers(argument_start, "--argument_start"),
        "parse": parse,
    }

    from sprl.labeler import Labeler, explain_text
    from sprl.models.loading import load_config
    from sprl.report.findings import write_table

    if hasattr(load_config(model), "sprl"):
        if against:
            raise SprlError("--against is not for a run, whose properties are each a yes or a no.")
        explanation = Labeler(model).explain(sentence, **pair, **how)
    elif given := [name for name, value in pair.items() if value not in (None, [])]:
        raise SprlError(f"--{given[0]} is for a run that `sprl fit` made, and {model} is not one.")
    else:
        explanation = explain_text(model, sentence, against=against or None, **how)

    if folder:
        write_table(folder / "explanation.csv", explanation.table)
    pages = [page for page in (html, folder and folder / "explanation.html") if page]
    for page in pages:
        explanation.save_html(page)
    explanation.show()
    for page in pages:
        say(f"Page: {page}")


def _items(text: str, separator: str) -> list[str]:
    """A list's items. The separator by itself is an item, as when the target is a comma."""
    return [text] if text == separator else [item.strip() for item in text.split(separator) if item.strip()]


def _numbers(text: str, option: str) -> list[int]:
    try:
        return list(map(int, _items(text, ",")))
    except ValueError:
        raise SprlError(f"{option} takes whole numbers with commas between them, not {text!r}.") from None
