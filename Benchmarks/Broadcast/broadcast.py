#!/usr/bin/env python3
"""Times one personalised message to every device, beside h2load posting to the same sink."""

import argparse
import json
import os
import random
import re
import sqlite3
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

import rig

NAMES = ["Amara", "Björn", "Chloé", "Diego", "Emeka", "Farah", "Greta", "Haruto"]
LANGUAGES = ["en-US", "en-GB", "de-DE", "pt-BR"]
PUSH = {
    "title": {"en": "Hi {{ first_name }}", "de": "Hallo {{ first_name }}", "pt": "Olá {{ first_name }}"},
    "body": {
        "en": "The winter sale starts today, and your {{ points }} points count double.",
        "de": "Heute beginnt der Winterschlussverkauf: {{ points }} Punkte zählen doppelt.",
        "pt": "A promoção de inverno começa hoje, e os seus {{ points }} pontos valem o dobro.",
    },
    "link": "shop://sale?for={{ person_id }}",
    "sound": "default",
}
# What that message renders to for a typical person.
PAYLOAD = {
    "aps": {
        "alert": {"title": "Hi Amara", "body": "The winter sale starts today, and your 1234 points count double."},
        "mutable-content": 1,
        "sound": "default",
    },
    "beckon": {"message": "msg_" + "0" * 24, "run": 1, "link": "shop://sale?for=user-123456"},
}


@dataclass
class Case:
    """One database with one audience, and what was measured on it."""

    database: str
    devices: int
    folder: Path
    postgres_url: str | None
    app: str = ""
    rates: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    @property
    def options(self) -> list[object]:
        return ["--data", self.folder, *(["--database", self.postgres_url] if self.postgres_url else [])]

    def stored_outcomes(self) -> int:
        query = "SELECT COUNT(*) FROM outcomes"
        if self.postgres_url:
            return int(rig.output_of("psql", "--no-psqlrc", "-Atc", query, self.postgres_url))
        with closing(sqlite3.connect(self.folder / "beckon.sqlite")) as database:
            return database.execute(query).fetchone()[0]


def device_file(count: int) -> Iterator[bytes]:
    generator = random.Random(1)
    yield b"token,person_id,language,first_name,points\n"
    for start in range(0, count, 1000):
        yield "".join(
            f"{generator.randbytes(32).hex()},user-{number},{generator.choice(LANGUAGES)},"
            f"{generator.choice(NAMES)},{generator.randrange(10000)}\n"
            for number in range(start, min(start + 1000, count))
        ).encode()


def prepare(case: Case, binary: Path, sink: rig.Sink, file: Iterator[bytes] | None = None) -> None:
    key = rig.output_of("openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256")
    with rig.beckon(binary, case.options, core=None) as server:
        app = server.call("POST", "/v1/apps", {"name": "Shop", "bundle_id": "com.example.shop"})
        case.app = "/v1/apps/" + app["id"]
        credentials = {"key_p8": key, "key_id": "BENCHKEY01", "team_id": "BENCHTEAM1"}
        server.call("PUT", case.app + "/apns", credentials | {"endpoint": sink.url, "ca_pem": sink.certificate})
        started = time.monotonic()
        report = server.call("POST", case.app + "/devices/import", file or device_file(case.devices))
        if report["imported"] != case.devices:
            raise RuntimeError(f"The import fell short: {report}")
        seconds = time.monotonic() - started
        print(f"{case.database}: imported {case.devices:,} in {seconds:.1f} s, {server.peak_megabytes():.0f} MB")


def broadcast(case: Case, binary: Path, sink: rig.Sink, core: int, push: dict[str, object] = PUSH) -> None:
    """Times from before the API call until the message is done, in a fresh process."""
    with rig.beckon(binary, case.options, core) as server:
        requests_before = sink.requests()
        started = time.monotonic()
        message = server.call("POST", case.app + "/messages", {"to": {"everyone": True}, "push": push})["id"]
        while (report := server.call("GET", f"{case.app}/messages/{message}"))["state"] != "done":
            if report["state"] != "sending" or time.monotonic() - started > 600:
                raise RuntimeError(f"The message did not finish: {report}")
            time.sleep(0.05)
        case.rates.append(case.devices / (time.monotonic() - started))
        case.megabytes.append(server.peak_megabytes())
    counts = (report["counts"]["accepted"], sink.requests() - requests_before - 1, case.stored_outcomes())
    if counts != (case.devices, case.devices, case.devices * len(case.rates)):
        raise RuntimeError(f"Accepted, seen by the sink, and stored outcomes do not add up: {counts}")


def h2load(sink: rig.Sink, payload: Path, count: int, core: int) -> float:
    url = f"{sink.url}/3/device/{os.urandom(32).hex()}"
    report = rig.output_of("taskset", "-c", core, "h2load", "-c", 1, "-m", 500, "-n", count, "-d", payload, url)
    if f"status codes: {count} 2xx" not in report:
        raise RuntimeError(f"h2load did not get every answer:\n{report}")
    return float(re.findall(r"([\d.]+) req/s", report)[0])


def rates(values: list[float]) -> str:
    return f"{statistics.median(values):,.0f} ({min(values):,.0f} to {max(values):,.0f})"


def summarize(cases: list[Case], baseline: list[float]) -> None:
    print("\n| Sender | Devices | Pushes/s, median (range) | Of h2load | Peak memory |\n|-|-|-|-|-|")
    print(f"| h2load | | {rates(baseline)} | 1.00 | |")
    for case in cases:
        ratio = statistics.median(case.rates) / statistics.median(baseline)
        memory = f"{max(case.megabytes):.0f} MB"
        print(f"| Beckon, {case.database} | {case.devices:,} | {rates(case.rates)} | {ratio:.2f} | {memory} |")
    full = {case.database: statistics.median(case.rates) for case in cases if case.devices == cases[-1].devices}
    if len(full) == 2:
        print(f"\nPostgreSQL reaches {full['PostgreSQL'] / full['SQLite']:.2f} of SQLite's rate.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=rig.ROOT / ".build/release/beckon")
    parser.add_argument("--devices", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["SQLite", "PostgreSQL"])
    options = parser.parse_args()

    with rig.bench() as (folder, sink, core), ExitStack() as running:
        payload = folder / "payload.json"
        payload.write_text(json.dumps(PAYLOAD, separators=(",", ":")))
        plan = [("SQLite", options.devices // 10), ("SQLite", options.devices), ("PostgreSQL", options.devices)]
        cases = [
            Case(database, devices, folder / f"{database}-{devices}", None)
            for database, devices in plan
            if options.only in (None, database)
        ]
        for case in cases:
            if case.database == "PostgreSQL":
                case.postgres_url = running.enter_context(rig.postgres())
            prepare(case, options.binary, sink)

        baseline = []
        for _ in range(options.rounds):
            baseline.append(h2load(sink, payload, options.devices, core))
            for case in cases:
                broadcast(case, options.binary, sink, core)
        print(f"The payload is {payload.stat().st_size} bytes.")
        summarize(cases, baseline)


if __name__ == "__main__":
    main()
