"""A SOCKS5 proxy on loopback that leads to one fake server, whatever address it is asked for."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

_ADDRESS_BYTES = {1: 4, 4: 16}


@asynccontextmanager
async def socks_proxy(server):
    """Yield the proxy's URL, and the list of the ports that clients asked it for."""
    ports = []

    async def serve(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        kind = (await reader.readexactly(4))[3]
        await reader.readexactly(_ADDRESS_BYTES.get(kind) or (await reader.readexactly(1))[0])
        ports.append(int.from_bytes(await reader.readexactly(2)))
        server_reader, server_writer = await asyncio.open_connection(server.host, server.port)
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        await asyncio.gather(_copy(reader, server_writer), _copy(server_reader, writer))

    with closing(await asyncio.start_server(serve, "127.0.0.1", 0)) as proxy:
        yield f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", ports


async def _copy(reader, writer):
    with closing(writer), suppress(ConnectionError):
        while chunk := await reader.read(65_536):
            writer.write(chunk)
