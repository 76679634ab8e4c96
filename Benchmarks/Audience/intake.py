"""Many devices uploading their outboxes at once."""

import json
import random
import selectors
import socket
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import urlsplit

import crowd

BATCH = 50
CONNECTIONS = 128
ACKNOWLEDGED = f'{{"acknowledged":{BATCH},"refused":[]}}\n'.encode()


@dataclass
class Intake:
    seconds: float = 0
    # From sending each batch until its acknowledgement.
    waits: list[float] = field(default_factory=list)


def body(dice: random.Random, now: float) -> bytes:
    """A spell in the app: an event each second until now."""

    def spelt(seconds: float) -> str:
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    names = dice.choices(list(crowd.NAMES), list(crowd.NAMES.values()), k=BATCH)
    entries = [
        {
            "sequence": sequence,
            "at": spelt(now - BATCH + sequence),
            "kind": "event",
            "name": name,
            "properties": {"price": dice.randrange(200), "sku": f"sku-{dice.randrange(9973)}"},
        }
        for sequence, name in enumerate(names, 1)
    ]
    return json.dumps({"stream": "s", "sent_at": spelt(now), "entries": entries}, separators=(",", ":")).encode()


def requests(phones: list[int], bodies: list[bytes]) -> Iterator[bytes]:
    for phone in phones:
        content = bodies[phone % len(bodies)]
        head = f"POST /v1/device/outbox HTTP/1.1\r\nHost: beckon\r\nAuthorization: Bearer {crowd.credential(phone)}\r\n"
        yield f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


def upload(url: str, phones: list[int]) -> Intake:
    """Each phone sends one batch, in the order given, over connections that are kept open as a proxy's would be."""
    dice, address = random.Random(1), urlsplit(url)
    unsent = requests(phones, [body(dice, time.time()) for _ in range(499)])
    intake, selector = Intake(), selectors.DefaultSelector()
    asked: dict[socket.socket, tuple[float, bytearray]] = {}

    def send_next(connection: socket.socket) -> None:
        if request := next(unsent, None):
            asked[connection] = time.monotonic(), bytearray()
            connection.sendall(request)
        else:
            selector.unregister(connection)
            connection.close()

    started = time.monotonic()
    for _ in range(CONNECTIONS):
        connection = socket.create_connection((address.hostname, address.port))
        selector.register(connection, selectors.EVENT_READ, connection)
        send_next(connection)
    while selector.get_map():
        for key, _ in selector.select():
            (sent_at, reply), piece = asked[key.data], key.data.recv(4096)
            reply += piece
            if reply.endswith(ACKNOWLEDGED):
                intake.waits.append(time.monotonic() - sent_at)
                send_next(key.data)
            elif not piece or reply.endswith(b"}\n"):
                raise RuntimeError(f"A batch was not acknowledged: {bytes(reply)!r}")
    intake.seconds = time.monotonic() - started
    return intake
