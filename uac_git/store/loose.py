"""Writing blobs as git's loose objects.

Each commit stores its logs whole, and `git hash-object -w` would compress all of them
again. A log only grows, so we keep its compressed start and add to that.
`benchmarks.plumbing` compares the two.
"""

import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from uac_git.store.blobs import blob_header, blob_id
from uac_git.store.files import replace_file
from uac_git.store.tree import Files

_WORTH_KEEPING = 200_000
# An import writes an archive file for each month, and most never grow again.
_MOST_KEPT = 4
_PIECE = 4 << 20
# Each thread keeps memory of its own, long after it has freed it.
_THREADS = 2
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"


@dataclass
class LooseObjects:
    folder: Path
    algorithm: str
    # By path: the large logs that were written last, and their compressed pieces.
    _logs: dict[str, tuple[bytes, list[bytes]]] = field(default_factory=dict)

    def write(self, files: Files, scratch: Path) -> dict[str, str]:
        """Returns each file's blob id."""

        def store(path: str) -> str:
            data = files[path]
            blob, header = blob_id(data, self.algorithm), blob_header(data)
            checksum = zlib.adler32(data, zlib.adler32(header)).to_bytes(4, "big")
            pieces = [_deflated(header), *self._pieces(path, data), _LAST_BLOCK]
            loose = [_ZLIB_HEADER, *pieces, checksum]
            file = self.folder / blob[:2] / blob[2:]
            try:
                replace_file(file, loose, scratch, mode=0o444, durable=True)
            except FileNotFoundError:
                # A repack removes the folders that it empties.
                replace_file(file, loose, scratch, mode=0o444, durable=True)
            return blob

        with ThreadPoolExecutor(_THREADS) as pool:
            return dict(zip(files, pool.map(store, files), strict=True))

    def _pieces(self, path: str, data: bytes) -> list[bytes]:
        old, pieces = self._logs.pop(path, (b"", []))
        if not data.startswith(old):
            old, pieces = b"", []
        starts, view = range(len(old), len(data), _PIECE), memoryview(data)
        news = [view[start : start + _PIECE] for start in starts]
        with ThreadPoolExecutor(_THREADS) as pool:
            pieces += (pool.map if len(news) > 1 else map)(_deflated, news)
        if path.endswith(".jsonl") and len(data) > _WORTH_KEEPING:
            self._logs[path] = data, pieces
            for oldest in list(self._logs)[:-_MOST_KEPT]:
                self._logs.pop(oldest, None)
        return pieces


def _deflated(data: bytes | memoryview) -> bytes:
    """Blocks that refer to nothing before them, and that others can follow."""
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-zlib.MAX_WBITS)
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)
