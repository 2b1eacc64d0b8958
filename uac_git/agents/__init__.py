"""Front ends for agents: tools, the MCP server, and Claude Code's hooks."""
