"""Files that come with conversations and hold none, so we say what they are."""

from uac_git.model.text import one_line
from uac_git.sources.conversation import Source
from uac_git.sources.records import Record, fields, items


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
