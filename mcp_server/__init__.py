"""The MCP server. The only package that uses `mcp`."""
