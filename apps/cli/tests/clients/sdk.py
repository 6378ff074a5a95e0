"""Drives the server with the official Python SDK client and prints what it saw.

python sdk.py legacy|auto URL | BINARY ARGUMENT...
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


async def main(mode, target, *args):
    server = target if target.startswith("http") else StdioServerParameters(command=target, args=list(args))
    async with Client(server, mode=mode) as client:
        listed = await client.list_tools()
        found = await client.call_tool("get-documentation", {"id": "Button"})
        missed = await client.call_tool("get-documentation", {"id": "Nothing"})
        seen = {
            "protocol": client.protocol_version,
            "instructions": client.instructions,
            "tools": [tool.name for tool in listed.tools],
            "text": found.content[0].text,
            "missIsError": missed.is_error,
        }
        print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
