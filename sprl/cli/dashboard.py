"""`sprl dashboard`."""

from typing import Literal

from sprl.errors import SprlError


def dashboard(
    *, entity: str | None = None, project: str = "sprl", source: Literal["v2", "v1"] = "v2", dry_run: bool = False
) -> None:
    """Save a workspace that compares the models in a W&B project.

    Args:
        entity: The team or user, if not the login's default.
        project: The project that `fit` logged to.
        source: Whose test scores to show.
        dry_run: Print the panels and the keys that they plot. This needs no login.
    """
    import wandb

    from sprl.report.dashboard import plotted, workspace

    if dry_run:
        for section in workspace(entity or "", project, source).sections:
            print(section.name)
            for title, keys in map(plotted, section.panels):
                print(f"  {title}", *keys, sep="\n    ")
        return
    if not wandb.login(prompt=False, verify=False):
        raise SprlError("You are not logged in to W&B. Run `wandb login`, or add --dry-run to see the panels.")
    try:
        print(workspace(entity or wandb.Api().default_entity or "", project, source).save().url)
    except wandb.Error as error:
        raise SprlError(f"W&B did not save the workspace: {error}") from error
