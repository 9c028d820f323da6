import re
from pathlib import Path

import sprl

TIERS = {"errors": 0, "files": 0, "progress": 0, "kernels": 0, "data": 1, "models": 2, "attribution": 3, "probes": 3}
TIERS |= {"studies": 4, "report": 5, "labeler": 6, "callbacks": 6, "cli": 7, "__init__": 8, "__main__": 8}


def test_imports_point_one_way():
    root = Path(sprl.__file__).parent
    found = {
        (file.relative_to(root).parts[0].removesuffix(".py"), imported)
        for file in root.rglob("*.py")
        for imported in re.findall(r"^ *(?:from|import) sprl\.(\w+)", file.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert ("cli", "studies") in found
    assert not [(user, used) for user, used in found if TIERS[used] > TIERS[user]]
