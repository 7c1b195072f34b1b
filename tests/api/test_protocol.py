import asyncio

import pytest
import uvicorn
import uvloop
from starlette.responses import Response
from uvicorn.server import ServerState

from app.api.protocol import PairedWrites, Protocol


class Wire:
    def __init__(self):
        self.packets, self.closed = [], False
        self.write = self.packets.append

    def is_closing(self):
        return self.closed

    def close(self):
        self.closed = True


def packets_after(*steps):
    async def run():
        transport = PairedWrites(wire := Wire())
        for step in steps:
            if step == "close":
                transport.close()
            elif step == "wait":
                await asyncio.sleep(0)
            else:
                transport.write(step)
        return wire.packets.copy()

    return asyncio.run(run())


def test_head_and_body_leave_in_one_packet():
    assert packets_after(b"head", b"body", "wait") == [b"headbody"]


def test_head_alone_leaves_on_the_next_turn():
    assert packets_after(b"continue", "wait", b"head", b"") == [b"continue", b"head"]


def test_nothing_is_lost_on_closing():
    assert packets_after(b"refusal", "close") == [b"refusal"]


@pytest.mark.parametrize(("method", "ending"), [(b"HEAD", b"\r\n\r\n"), (b"GET", b"\r\n\r\nhello")])
def test_client_that_closes_its_half_still_gets_the_whole_answer(method, ending):
    config = uvicorn.Config(Response("hello"), log_config=None, ws="none")

    async def ask(port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(method + b" / HTTP/1.1\r\nHost: here\r\n\r\n")
        writer.write_eof()
        answer = await reader.read()
        writer.close()
        return answer

    async def run():
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: Protocol(config, ServerState(), {}), "127.0.0.1")
        async with server:
            return [await ask(server.sockets[0].getsockname()[1]) for _ in range(10)]

    assert all(answer.endswith(ending) for answer in uvloop.run(run()))
