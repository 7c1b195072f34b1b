import asyncio

from app.api.protocol import PairedWrites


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
