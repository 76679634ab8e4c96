import BeckonDatabase

extension Migrations {
    /// Null gives a key every scope, also those of later releases.
    static let scopes: [SQL] = ["ALTER TABLE keys ADD COLUMN scopes TEXT"]

    static let webhooks: [SQL] = [
        // `failures` counts the tries that have failed in a row, the first of them at `failing_since`.
        """
        CREATE TABLE webhooks (
            id \(dialect: .serialKey), public_id TEXT NOT NULL UNIQUE, app_id BIGINT NOT NULL REFERENCES apps,
            url TEXT NOT NULL, name TEXT, types TEXT NOT NULL, event_names TEXT, state TEXT NOT NULL,
            sealed_secret \(dialect: .bytes) NOT NULL, sealed_old_secret \(dialect: .bytes), old_secret_until BIGINT,
            failures BIGINT NOT NULL DEFAULT 0, failing_since BIGINT, not_before BIGINT NOT NULL DEFAULT 0,
            created_at BIGINT NOT NULL)
        """,
        "CREATE INDEX webhooks_by_app ON webhooks (app_id, id)",
        // Both the queue and the log. `items` is null once delivered, and `due_at` unless the delivery is pending.
        // The items' people lie from `first_person` to `last_person`; `only_person` is 0 if they are several.
        """
        CREATE TABLE webhook_deliveries (
            id \(dialect: .serialKey), webhook_id BIGINT NOT NULL, app_id BIGINT NOT NULL, type TEXT NOT NULL,
            state TEXT NOT NULL, item_count BIGINT NOT NULL, bytes BIGINT NOT NULL, only_person BIGINT NOT NULL,
            first_person BIGINT NOT NULL, last_person BIGINT NOT NULL, attempts BIGINT NOT NULL DEFAULT 0,
            due_at BIGINT, created_at BIGINT NOT NULL, expires_at BIGINT NOT NULL, tries TEXT NOT NULL DEFAULT '[]',
            items TEXT)
        """,
        "CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, due_at, id) WHERE due_at IS NOT NULL",
        "CREATE INDEX webhook_deliveries_by_state ON webhook_deliveries (webhook_id, state, id)",
        "CREATE INDEX webhook_deliveries_by_expiry ON webhook_deliveries (expires_at)",
        """
        CREATE INDEX webhook_deliveries_by_person ON webhook_deliveries (app_id, only_person, last_person, first_person)
        WHERE state <> 'delivered'
        """,
    ]
}
