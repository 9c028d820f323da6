"""`sprl agreement`."""

from sprl.cli.output import deliver, output_folder
from sprl.errors import SprlError


def agreement(
    *models: str,
    data: str | None = None,
    rules: tuple[str, ...] = ("shapley", "marginal", "cd-t"),
    sample: int | None = None,
    seed: int = 0,
    output: str | None = None,
) -> None:
    """Decompose subject-verb number agreement in language models, on the NounPP sentences.

    Args:
        models: Masked or causal language models, as hub names or folders. An LSTM is a folder that has model.pt and
            vocab.txt. With two or more, there are intervals across models too.
        data: A folder that has nounpp.txt and all_VERBs.csv. The default is to download them.
        rules: Any of shapley, marginal, additive and cd-t. Figure 6 needs shapley and cd-t.
        sample: How many sentences to take from each of the two conditions. The default is all 600.
        seed: Picks that sample.
        output: The folder for tables, figures and report.html. The default is a new one under results/.
    """
    from sprl.data.agreement import load_agreement

    if not models or not rules:
        raise SprlError("Name at least one model and one rule, as in: sprl agreement google-bert/bert-base-uncased")
    folder = output_folder(output, "agreement", models[0] if len(models) == 1 else "")
    sentences = load_agreement(data, sample, seed)

    import pandas as pd

    from sprl.attribution.rules import find_rule
    from sprl.report.agreement import agreement_findings
    from sprl.studies.agreement import word_contributions
    from sprl.studies.agreement_models import loader

    for rule in rules:
        find_rule(rule)
    loaders = {name: loader(name) for name in models}
    tables = [word_contributions(name, load(), sentences, rules) for name, load in loaders.items()]
    deliver(agreement_findings(pd.concat(tables, ignore_index=True), len(sentences.items)), folder)
