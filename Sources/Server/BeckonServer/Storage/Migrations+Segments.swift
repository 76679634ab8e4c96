import BeckonDatabase

extension Migrations {
    static let segments: [SQL] = [
        // A deleted segment keeps its row, since messages and campaigns name it.
        """
        CREATE TABLE segments (
            id \(dialect: .serialKey), public_id TEXT NOT NULL UNIQUE, app_id BIGINT NOT NULL REFERENCES apps,
            name TEXT NOT NULL, rule TEXT NOT NULL, created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL,
            deleted_at BIGINT)
        """,
        "CREATE INDEX segments_by_app ON segments (app_id, id)",
        // A backend's own id for the event. Two people who merge may have used the same one.
        "ALTER TABLE events ADD COLUMN external_id TEXT",
        "CREATE INDEX events_by_external_id ON events (person_id, external_id, name) WHERE external_id IS NOT NULL",
        """
        CREATE TABLE event_names (
            id \(dialect: .serialKey), app_id BIGINT NOT NULL, name \(dialect: .text) NOT NULL, UNIQUE (app_id, name))
        """,
        "INSERT INTO event_names (app_id, name) SELECT DISTINCT app_id, name FROM events",
    ]
}
