"""Where the files that ship beside the code are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel has them inside the package, a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
HOOKS = _ROOT / "hooks"
EXAMPLES = _ROOT / "examples"
