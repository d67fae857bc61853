"""Serves the dice widget from dist/ with the official Python SDK.

Run: python examples/python/server.py [port] [dist]
"""

import json
import random
import secrets
import socket
import sys
from pathlib import Path

import jsonschema
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

port = int(sys.argv[1]) if len(sys.argv) > 1 else 3001
dist = Path(sys.argv[2] if len(sys.argv) > 2 else "dist")
manifest = json.loads((dist / "manifest.json").read_text(encoding="utf-8"))
widget = next(entry for entry in manifest["widgets"] if entry["name"] == "dice")
page = (dist / widget["file"]).read_text(encoding="ascii")
tools = {tool["name"]: types.Tool.model_validate(tool) for tool in widget["tools"]}


async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=list(tools.values()))


async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
    roll = params.arguments or {}
    try:
        jsonschema.validate(roll, tools[params.name].input_schema)
    except jsonschema.ValidationError as error:
        complaint = types.TextContent(text=f"{error.json_path}: {error.message}")
        return types.CallToolResult(content=[complaint], is_error=True)
    if params.name == "roll_dice":
        roll = {"sides": roll["sides"], "value": random.randint(1, roll["sides"])}
    text = types.TextContent(text=json.dumps(roll))
    result = types.CallToolResult(content=[text], structured_content=roll)
    if params.name == "render_dice_widget":
        # The widget saves its state under this secret, so each result needs a new one.
        result.meta = {"widget/instanceId": secrets.token_hex(16)}
    return result


async def list_resources(_context: object, _params: object) -> types.ListResourcesResult:
    return types.ListResourcesResult(resources=[types.Resource.model_validate(widget)])


async def read_resource(_context: object, _params: object) -> types.ReadResourceResult:
    contents = types.TextResourceContents.model_validate({**widget, "text": page})
    return types.ReadResourceResult(contents=[contents])


server: Server[object] = Server(
    "dice",
    on_list_tools=list_tools,
    on_call_tool=call_tool,
    on_list_resources=list_resources,
    on_read_resource=read_resource,
)
listener = socket.create_server(("127.0.0.1", port))
print(f"dice is serving http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
app = server.streamable_http_app(stateless_http=True, json_response=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
