//! MCP servers as Countersign tools.
