"""Reading input as `ingest` does, with no repository."""

import io
import json
import zipfile
from pathlib import Path

from uac_git.model.settings import Settings
from uac_git.sources.gathering import Gathered

SAMPLES = Path(__file__).parents[1] / "samples"


def encoded(content):
    data = content if isinstance(content, str | bytes) else json.dumps(content)
    return data.encode() if isinstance(data, str) else data


def gathered(*contents, me=None, since=None, progress=lambda *_: None, **settings):
    """A Path is read from disk, and anything else is piped in."""
    found = Gathered(Settings(names=(me or "alice",), **settings), me, None, since)
    inputs = [c if isinstance(c, Path) else io.BytesIO(encoded(c)) for c in contents]
    found.read(inputs, progress)
    return found


def messages(content, **options):
    return [arrival.message for arrival in gathered(content, **options).arrivals]


def heard(content, **options):
    return [(m.role, m.said, m.text) for m in messages(content, **options)]


def texts(content, **options):
    return [message.text for message in messages(content, **options)]


def report(*contents, **options):
    return "\n".join(gathered(*contents, **options).summary.notes())


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(content))
    return path


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, encoded(content))
    return data.getvalue()
