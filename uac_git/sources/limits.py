"""How much input is read. docs/input.md states the same numbers."""

MAX_BYTES = 200 << 20
# Exports and Claude Code transcripts above this are read a record at a time.
STREAM_FROM_BYTES = 8 << 20
MAX_STREAMED_BYTES = 4 << 30
MAX_RECORD_CHARACTERS = 100_000_000
MAX_MESSAGE_CHARACTERS = 1_000_000

MAX_FILES = 100_000
MAX_UNZIPPED_BYTES = 20 << 30
# Chats shrink about tenfold. A zip that unpacks to little may shrink any amount.
MAX_ZIP_RATIO = 200
RATIO_FROM_BYTES = 50 << 20
MAX_ZIP_DEPTH = 3
