"""Uses the gallery through the official Python client, and prints what it saw."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters

url, binary, database = sys.argv[1:]


async def use(server, **options):
    async with Client(server, **options) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        task = {"title": "牛奶", "category": "Shop"}
        created = await client.call_tool("create_tasks", {"tasks": [task]})
        tick = {"list": created.structured_content["list"], "id": 1, "done": True}
        ticked = await client.call_tool("set_task_done", tick)
        page = await client.read_resource(tools["show_tasks"].meta["ui"]["resourceUri"])
        return {
            "tools": len(tools),
            "done": ticked.structured_content["done"],
            "page": len(page.contents[0].text),
            "isError": (await client.call_tool("roll_dice", {"sides": 1})).is_error,
        }


async def main():
    arguments = ["--stdio", "--log", "off", "--database", database]
    return {
        "http": await use(url),
        "http, with a handshake": await use(url, mode="legacy"),
        "stdio": await use(StdioServerParameters(command=binary, args=arguments)),
    }


print(json.dumps(asyncio.run(main())))
