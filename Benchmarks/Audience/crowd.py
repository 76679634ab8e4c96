"""Writes an app's people, devices and events straight into its database, on either kind."""

import base64
import hashlib
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import rig

DAY = 86_400_000
DAYS = 100
EVENTS_EACH = 10
# Each name's share of a hundred events.
NAMES = {"viewed": 45, "opened": 25, "searched": 15, "added": 10, "purchased": 5}
EVENT_INDEXES = {"events_by_person": "person_id, at, id", "events_by_name": "person_id, name, at, id"}


@dataclass
class Storage:
    folder: Path
    postgres_url: str | None

    @property
    def options(self) -> list[object]:
        return ["--data", self.folder] + (["--database", self.postgres_url] if self.postgres_url else [])

    def run(self, script: str) -> None:
        if self.postgres_url:
            (self.folder / "script.sql").write_text(f"SET maintenance_work_mem = '512MB'; {script}; VACUUM ANALYZE")
            self.psql("--file", self.folder / "script.sql")
        else:
            with closing(sqlite3.connect(self.folder / "beckon.sqlite")) as database:
                hurry = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -64000; PRAGMA threads = 2"
                database.executescript(f"{hurry}; BEGIN; {script}; COMMIT; PRAGMA journal_mode = WAL")

    def number(self, query: str) -> int:
        if self.postgres_url:
            return int(self.psql("--no-align", "--tuples-only", "--command", query))
        with closing(sqlite3.connect(self.folder / "beckon.sqlite")) as database:
            return database.execute(query).fetchone()[0]

    def psql(self, *options: object) -> str:
        return rig.output_of("psql", "--no-psqlrc", "--set", "ON_ERROR_STOP=1", *options, self.postgres_url)


def credential(phone: int) -> str:
    return f"bk_device_{phone:064x}"


def digest(secret: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest()[:18]).decode()


def fill(storage: Storage, people: int, phones: int, now: int) -> None:
    """Everybody has a device, and `phones` of those, spread evenly, a credential. Events fall on people at random."""
    events, spacing = people * EVENTS_EACH, people // phones
    edges = [sum(list(NAMES.values())[: index + 1]) for index in range(len(NAMES))]
    name = " ".join(f"WHEN dice / {people} % 100 < {edge} THEN '{n}'" for n, edge in zip(NAMES, edges, strict=True))
    digests = ",".join(f"({(phone + 1) * spacing}, '{digest(credential(phone))}')" for phone in range(phones))
    rounds = [
        f"""
        INSERT INTO events (app_id, person_id, device_id, name, properties, at)
        SELECT 1, dice % {people} + 1, dice % {people} + 1, CASE {name} END,
            '{{"price":' || (dice % 200) || ',"sku":"sku-' || (dice % 9973) || '"}}',
            {now - DAYS * DAY} + i * {DAYS * DAY} / {events}
        FROM (SELECT i, (i * 48271 % 2147483647) * (i * 69621 % 2147483629) % 2147483587 AS dice
            FROM (SELECT n + {start} AS i FROM numbers) counted LIMIT {people} OFFSET 0) thrown
        """
        for start in range(0, events, people)
    ]
    statements = [
        f"""
        CREATE TEMPORARY TABLE numbers AS
        WITH RECURSIVE up (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM up WHERE n < {people})
        SELECT n FROM up
        """,
        "CREATE TEMPORARY TABLE digests (n BIGINT PRIMARY KEY, digest TEXT)",
        f"INSERT INTO digests VALUES {digests}",
        f"""
        INSERT INTO people (app_id, external_id, attributes, created_at)
        SELECT 1, 'user-' || n, '{{"city":"Lisbon","first_name":"Zoë","plan":"'
            || CASE n % 2 WHEN 0 THEN 'plus' ELSE 'free' END || '","points":' || (n % 1000) || '}}', {now - DAYS * DAY}
        FROM numbers
        """,
        "INSERT INTO external_ids SELECT 1, external_id, id FROM people",
        f"""
        INSERT INTO devices (app_id, person_id, after_run, token, environment, language, credential_digest, stream,
            created_at, updated_at)
        SELECT 1, n, 0, '{"ab" * 27}' || (1000000000 + n), 'production', 'en',
            (SELECT digest FROM digests WHERE digests.n = numbers.n), 's', {now}, {now}
        FROM numbers
        """,
        "INSERT INTO streams (device_id, name, person_id) SELECT n, 's', n FROM digests",
        *(f"DROP INDEX {index}" for index in EVENT_INDEXES),
        *rounds,
        *(f"CREATE INDEX {index} ON events ({columns})" for index, columns in EVENT_INDEXES.items()),
    ]
    storage.run(";".join(statements))
