from mcp.server import MCPServer

from mcp_server.state import State


def register(server: MCPServer[None], state: State) -> None:
    pass
