"""Files that come with conversations and hold none, so we say what they are."""

import mimetypes
import re
from pathlib import PurePath

from uac_git.model.text import one_line
from uac_git.sources.containers import File
from uac_git.sources.conversation import Source
from uac_git.sources.records import Record, fields, items

# What exports hold beside their conversations. Most would pass for tables or notes:
# account data, uploads, other people's attachments, and an agent's own files.
_SIDECAR = re.compile(
    r"/(?:users?|projects|projects/[0-9a-f-]{36}|shared_conversations|message_feedback"
    r"|model_comparisons|user_settings|login_history|library_files|group_chats"
    r"|conversation_asset_file_names|sessions-index|shopping|sora)\.json\Z"
    r"|/chat\.html\Z|WhatsApp[^/]*/[^/]+\.vcf\Z"
    r"|/(?:file[-_][A-Za-z0-9]{12,}|000\d{5}-|[A-Z]{3}-\d{8}-WA\d)[^/]*\Z"
    r"|/[0-9a-f-]{36}/(?:subagents|tool-results)/|/-[^/]+/memory/"
)
BESIDE_AN_EXPORT = "it comes with an export, and is no conversation"
_SHARD = re.compile(r"(.*conversations-)(\d+)\.json")


def reason_to_pass(file: File) -> str | None:
    name = PurePath(file.name).name
    if name == "login_history.json":
        return "it is a list of logins, which is never imported"
    if not file.is_member:
        return None
    if _SIDECAR.search(f"{file.folder}/{name}" if file.folder else file.name):
        return BESIDE_AN_EXPORT
    kind = mimetypes.types_map.get(PurePath(name).suffix.lower(), "")
    return "it is media" if kind.startswith(("image/", "audio/", "video/")) else None


def missing_shards(names: list[str], expected: list[str]) -> list[str]:
    present = {PurePath(name).name for name in names}
    shards = filter(None, map(_SHARD.fullmatch, present))
    numbers = {int(shard[2]) for shard in shards if len(shard[2]) < 5}
    gaps = set(range(min(numbers, default=0), max(numbers, default=0))) - numbers
    wanted = {*expected, *(f"conversations-{number:03}.json" for number in gaps)}
    return sorted(wanted - present) if names else []


def read_manifest(record: Record, name: str) -> Source | None:
    if "logical_files" in record:
        shards = fields(fields(record["logical_files"]).get("conversations.json"))
        about = (
            "it is the manifest of a ChatGPT export and holds no conversations; "
            "ingest the zip or the folder that it came in"
        )
        files = tuple(map(str, items(shards.get("files"))))
        return Source(name, "chatgpt_manifest", [], notes=(about,), lists=files)
    downloads = [f for f in map(fields, items(record.get("data_files"))) if f]
    if any("export_url" in file for file in downloads):
        zips = [str(file.get("filename")) for file in downloads]
        wanted = [z for z in zips if z.startswith(("conversations", "memories"))]
        about = (
            "it is the manifest of a Claude.ai export and holds no conversations; "
            f"download {one_line(', '.join(wanted or zips), 300)} from the links "
            "in it, and ingest what you get"
        )
        return Source(name, "claude_ai_manifest", [], notes=(about,))
    if "hook_event_name" in record:
        path = one_line(str(record.get("transcript_path") or "its transcript"), 300)
        about = f"it is a Claude Code hook payload and holds no messages; ingest {path}"
        return Source(name, "claude_code_hook", [], notes=(about,))
    return None
