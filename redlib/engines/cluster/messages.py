"""Messages to and from a JVM: a kind and some bytes, framed as Streaming's `rawbytes` pairs."""

import io
from collections.abc import Iterator
from typing import IO

Message = tuple[str, bytes]


def encode(kind: str, content: bytes = b"") -> bytes:
    name = kind.encode()
    return b"".join([len(name).to_bytes(4), name, len(content).to_bytes(4), content])


def decode(encoded: bytes) -> Message:
    return receive(io.BytesIO(encoded))


def send(stream: IO[bytes], kind: str, content: bytes = b"") -> None:
    stream.write(encode(kind, content))
    stream.flush()


def receive(stream: IO[bytes]) -> Message:
    """Raises `EOFError` once the other side has closed."""
    return _field(stream).decode(), _field(stream)


def receive_all(stream: io.BufferedReader) -> Iterator[Message]:
    while stream.peek(1):
        yield receive(stream)


def _field(stream: IO[bytes]) -> bytes:
    return _exactly(stream, int.from_bytes(_exactly(stream, 4)))


def _exactly(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data
