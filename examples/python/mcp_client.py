import asyncio
import os

from mcp import Client, StdioServerParameters


async def main() -> None:
    async with Client(StdioServerParameters(command="citeproof", args=["mcp"], env=dict(os.environ))) as citeproof:
        arguments = {"sentence": "The ferry runs daily.", "passages": ["The ferry runs daily."]}
        result = await citeproof.call_tool("ground", arguments)
        print(result.structured_content["verdict"])


asyncio.run(main())
