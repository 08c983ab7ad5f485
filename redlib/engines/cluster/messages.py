"""Messages to and from a JVM: a kind and some bytes, framed as Streaming's `rawbytes` pairs."""

from typing import IO


def send(stream: IO[bytes], kind: str, content: bytes = b"") -> None:
    for field in (kind.encode(), content):
        stream.write(len(field).to_bytes(4))
        stream.write(field)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[str, bytes]:
    """Raises `EOFError` once the other side has closed."""
    return _field(stream).decode(), _field(stream)


def _field(stream: IO[bytes]) -> bytes:
    return _exactly(stream, int.from_bytes(_exactly(stream, 4)))


def _exactly(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data
