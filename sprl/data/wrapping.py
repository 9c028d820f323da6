"""Whether a line of plain text runs on into the next."""

_WRAPPED_WIDTH = 55  # a shorter line was ended on purpose


def ends_sentence(line: str) -> bool:
    return line.rstrip("\"'”’)]").endswith((".", "!", "?", "…"))


def is_wrapped(line: str) -> bool:
    """A long line that stops in mid-sentence."""
    return len(line) >= _WRAPPED_WIDTH and not ends_sentence(line)
