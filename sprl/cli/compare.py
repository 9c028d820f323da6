"""`sprl compare`."""

from pathlib import Path

from sprl.cli.output import output_folder, print_table
from sprl.errors import SprlError
from sprl.models.run import RunFolder


def compare(*runs: str, output: str | None = None, shared: bool = False) -> None:
    """Compare finished runs in one self-contained page. Runs that differ only in their seed count as one model.

    Args:
        runs: The runs' folders.
        output: The page, ending in .html. Tables and figures go in a folder beside it. By default, under results/.
        shared: If the runs' test data differ, compare them on the pairs that all of them have.
    """
    if not runs:
        raise SprlError("Name the runs to compare, as in: sprl compare runs/*")
    folders = [RunFolder.open(run) for run in runs]
    page = Path(output).expanduser() if output else output_folder(None, "compare") / "report.html"
    if page.suffix != ".html" or RunFolder(page.parent).exists():
        raise SprlError(f"--output {output} must end in .html, and lie outside the run folders.")

    from sprl.report import compare as report
    from sprl.report.compare_page import write_comparison
    from sprl.report.entrants import caveats, read_entrants, saved_tables
    from sprl.studies.compare import common_test_data, compare_scores

    entrants = read_entrants(folders)
    items = common_test_data(entrants, shared)
    looks = report.looks_of([entrant.model for entrant in entrants])
    findings = {"scores": report.score_comparison(compare_scores(entrants, items), looks)}
    for analysis, (name, draw) in report.ANALYSES.items():
        if len(table := saved_tables(folders, entrants, analysis, name)):
            findings[analysis] = draw(table, looks)
    notes = caveats(folders, entrants, items)
    write_comparison(page, findings, entrants, items, notes)
    for name in findings["scores"].shown:
        print_table(findings["scores"].tables[name])
    print(*notes, *findings["scores"].notes, f"Report: {page}", sep="\n")
