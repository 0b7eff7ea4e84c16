"""HTTP and WebSocket spoken byte by byte over real TCP, for races and for malformed input."""

import json
from urllib.parse import urlsplit

import trio
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from tests.support.inline import Answer, Caller, User

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": "13",
}


def encode_request(method, target, headers=None, body=b""):
    if not isinstance(body, bytes):
        body = b"" if body is None else json.dumps(body).encode()
    length = {"Content-Length": len(body)} if method == "POST" else {}
    fields = {"Host": "localhost", **length, **(headers or {})}
    lines = [f"{method} {target} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items()), "", ""]
    return "\r\n".join(lines).encode("latin-1") + body


def frame(data, opcode=Opcode.TEXT, fin=True):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return Frame(opcode, data, fin).serialize(mask=True)


class Wire:
    def __init__(self, stream):
        self.stream = stream
        self.send = stream.send_all
        self._buffer = b""
        self._codec = Protocol(Side.CLIENT, max_size=None)
        self._frames = []

    async def _more(self):
        try:
            data = await self.stream.receive_some()
        except trio.BrokenResourceError:
            data = b""
        self._buffer += data
        return bool(data)

    async def answer(self):
        """The next HTTP answer, or None if the server hangs up first."""
        while b"\r\n\r\n" not in self._buffer:
            if not await self._more():
                return None
        head, self._buffer = self._buffer.split(b"\r\n\r\n", 1)
        first, *lines = head.decode("latin-1").split("\r\n")
        headers = {k.lower(): v.strip() for k, v in (line.split(":", 1) for line in lines)}
        length = int(headers.get("content-length", 0))
        while len(self._buffer) < length and await self._more():
            pass
        body, self._buffer = self._buffer[:length], self._buffer[length:]
        is_json = body and headers["content-type"] == "application/json"
        return Answer(int(first.split()[1]), json.loads(body) if is_json else None, headers, body)

    async def frame(self):
        """The next frame, or None if the server hangs up first."""
        while not self._frames:
            if not self._buffer and not await self._more():
                return None
            self._codec.receive_data(self._buffer)
            self._buffer, self._frames = b"", self._codec.events_received()
        return self._frames.pop(0)

    async def message(self):
        return json.loads((await self.frame()).data)

    async def close_code(self):
        while (got := await self.frame()) is not None:
            if got.opcode is Opcode.CLOSE:
                return int.from_bytes(got.data[:2])
        return None

    def close(self):
        self.stream.socket.close()


class Remote(Caller):
    """Stands in for the inline server, so that the same helpers drive a real one."""

    def __init__(self, url, address=None):
        super().__init__(self, address=address)
        self.port = urlsplit(url).port

    async def dial(self):
        return Wire(await trio.open_tcp_stream("127.0.0.1", self.port, local_address=self.address))

    async def exchange(self, method, target, headers, body, address=None):
        wire = await self.dial()
        async with wire.stream:
            await wire.send(encode_request(method, target, headers, body))
            return await wire.answer()

    async def guest(self):
        return User(self, (await self.post("/api/auth/guest")).ok())

    async def guests(self, count):
        return [await self.guest() for _ in range(count)]

    async def socket(self, user, target="/"):
        wire = await self.dial()
        await wire.send(encode_request("GET", target, UPGRADE | user.headers))
        assert (await wire.answer()).status == 101
        return wire
