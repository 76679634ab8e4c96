import BeckonDatabase

extension Migrations {
    static let people: [SQL] = [
        // Null for an attribute that takes values of any type.
        "ALTER TABLE attribute_names ADD COLUMN type TEXT",
        "ALTER TABLE attribute_names ADD COLUMN is_server_only BIGINT NOT NULL DEFAULT 0",
        """
        CREATE TABLE tags (person_id BIGINT NOT NULL, name \(dialect: .text) NOT NULL, PRIMARY KEY (person_id, name))
        \(dialect: .clustered)
        """,
        """
        CREATE TABLE tag_names (
            id \(dialect: .serialKey), app_id BIGINT NOT NULL, name \(dialect: .text) NOT NULL, UNIQUE (app_id, name))
        """,
        """
        CREATE INDEX attribute_rules ON attribute_names (app_id) WHERE (type IS NOT NULL OR is_server_only = 1)
        """,
        // The id that the stream was opened under, if its person's has changed since.
        "ALTER TABLE streams ADD COLUMN former_id TEXT",
        // For an anonymous stream that has joined a person: the attributes that they had then, which it cannot change.
        "ALTER TABLE streams ADD COLUMN kept_attributes TEXT",
        "CREATE INDEX streams_by_person ON streams (person_id)",
        "CREATE INDEX broadcasts_by_end ON runs (app_id, finished_at) WHERE is_broadcast = 1",
        "CREATE INDEX messages_to_unknown ON messages (app_id) WHERE unknown_people <> '[]'",
        "CREATE INDEX audit_by_subject ON audit (subject, app_id)",
        // A phone that was merely unknown would register again, and bring its person back.
        "CREATE TABLE erased_devices (id BIGINT PRIMARY KEY, credential_digest TEXT NOT NULL UNIQUE)",
        // The people who are yet to be erased a second time.
        "CREATE TABLE erasures (person_id BIGINT PRIMARY KEY, app_id BIGINT NOT NULL, due_at BIGINT NOT NULL)",
        "CREATE INDEX erasures_due ON erasures (due_at)",
        // `pruner` and `position` are how far the pass has come.
        """
        CREATE TABLE retention (
            app_id BIGINT PRIMARY KEY REFERENCES apps, events_days BIGINT, outcomes_days BIGINT, pruned_at BIGINT,
            due_at BIGINT NOT NULL DEFAULT 0, pruner BIGINT NOT NULL DEFAULT 0, position BIGINT NOT NULL DEFAULT 0)
        """,
        "CREATE INDEX retention_due ON retention (due_at)",
        "ALTER TABLE runs ADD COLUMN pruning BIGINT NOT NULL DEFAULT 0",
        "CREATE INDEX runs_to_prune ON runs (app_id, id) WHERE pruning < 2",
    ]
}
