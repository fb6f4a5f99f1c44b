"""The MCP door. It needs the `mcp` extra."""
