"""Self-contained HTML pages, built from saved findings."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sprl.files import read_json, write_text
from sprl.report.findings import cell_text, read_table


def render(template: str, **values: Any) -> str:
    """Fill a file of `templates/`. Every value is escaped, so users' text stays text."""
    environment = Environment(
        loader=PackageLoader("sprl.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = cell_text
    return environment.get_template(template).render(**values)


def section(folder: Path, page: Path) -> dict[str, Any]:
    """Saved findings as the `findings` macro shows them: figures inlined, and files linked from `page`."""
    index = read_json(folder / "findings.json")
    return {
        **index,
        "figures": {name: b64encode((folder / f"{name}.png").read_bytes()).decode() for name in index["figures"]},
        "shown": {name: read_table(folder / f"{name}.csv") for name in index["shown"]},
        "link": folder.relative_to(page.parent).as_posix(),
    }


def write_findings_page(folder: Path) -> Path:
    """Write `report.html` beside the findings saved in a folder."""
    page = folder / "report.html"
    write_text(page, render("findings.html", section=section(folder, page)))
    return page
