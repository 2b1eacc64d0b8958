"""Where the files that ship beside the code are."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel has them inside the package, a checkout beside it.
_ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

TEMPLATES = _ROOT / "templates"
HOOKS = _ROOT / "hooks"
EXAMPLES = _ROOT / "examples"


@cache
def fingerprint(folder: Path, *patterns: str) -> str:
    """For keying a cache on the shipped files that its content depends on."""
    files = sorted(file for pattern in patterns for file in folder.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
