import BeckonDatabase

extension Migrations {
    static let campaigns = scheduledRuns + sendingRules + campaignTables

    private static let scheduledRuns: [SQL] = [
        // `campaign_id` is 0 for a message that was posted by itself.
        "ALTER TABLE messages ADD COLUMN campaign_id BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE messages ADD COLUMN segment_id BIGINT",
        "ALTER TABLE messages ADD COLUMN send_at BIGINT",
        "ALTER TABLE messages ADD COLUMN send_rate BIGINT",
        "ALTER TABLE runs ADD COLUMN campaign_id BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE runs ADD COLUMN variant TEXT",
        "ALTER TABLE runs ADD COLUMN topic_id BIGINT",
        "ALTER TABLE runs ADD COLUMN is_transactional BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE runs ADD COLUMN pace \(dialect: .text)",
        "ALTER TABLE runs ADD COLUMN ends_at BIGINT",
        // Set in a run that only holds the place of the one that will start then.
        "ALTER TABLE runs ADD COLUMN starts_at BIGINT",
        // Set while its recipients are being gathered: the last person who was considered.
        "ALTER TABLE runs ADD COLUMN gathered_through BIGINT",
        "CREATE INDEX runs_scheduled ON runs (starts_at) WHERE starts_at IS NOT NULL AND state = 'scheduled'",
        "CREATE INDEX runs_gathering ON runs (campaign_id, id) WHERE gathered_through IS NOT NULL",
        "CREATE INDEX runs_by_campaign ON runs (campaign_id, id)",
        "DROP INDEX runs_by_state",
        "CREATE INDEX runs_by_state ON runs (app_id, campaign_id, state, message_id)",
        "DROP INDEX messages_by_test",
        "CREATE INDEX messages_by_test ON messages (app_id, campaign_id, is_test, id)",
        "CREATE INDEX messages_by_campaign ON messages (app_id, campaign_id, id)",
        // A listed post is taken in as a broadcast is, but only by the run's recipients.
        "ALTER TABLE feed_posts ADD COLUMN is_listed BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE feed_posts ADD COLUMN topic_id BIGINT",
    ]

    private static let sendingRules: [SQL] = [
        "ALTER TABLE settings ADD COLUMN sending TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE settings ADD COLUMN is_marketing_paused BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE people ADD COLUMN zone_changed_at BIGINT",
        """
        CREATE TABLE cap_ledgers (person_id BIGINT PRIMARY KEY, uses \(dialect: .bytes) NOT NULL) \(dialect: .clustered)
        """,
        // `next_at` is in microseconds.
        """
        CREATE TABLE paces (
            app_id BIGINT NOT NULL, name \(dialect: .text) NOT NULL, per_minute BIGINT NOT NULL,
            next_at BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (app_id, name)) \(dialect: .clustered)
        """,
    ]

    private static let campaignTables: [SQL] = [
        // A wave is for the times after `swept_until`, up to `wave_at`, which is set while one is under way.
        """
        CREATE TABLE campaigns (
            id \(dialect: .serialKey), public_id TEXT NOT NULL UNIQUE, app_id BIGINT NOT NULL REFERENCES apps,
            definition TEXT NOT NULL, revision BIGINT NOT NULL, state TEXT NOT NULL, segment_id BIGINT, topic_id BIGINT,
            is_transactional BIGINT NOT NULL, active_since BIGINT NOT NULL, swept_until BIGINT NOT NULL, due_at BIGINT,
            wave_at BIGINT, wave_cursor BIGINT NOT NULL DEFAULT 0, is_exhausted BIGINT NOT NULL DEFAULT 0,
            author_name TEXT NOT NULL, author_user TEXT, editor_name TEXT NOT NULL, editor_user TEXT,
            approver_name TEXT, approved_at BIGINT,
            idempotency_key TEXT, request_digest TEXT NOT NULL, created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL)
        """,
        "CREATE INDEX campaigns_by_app ON campaigns (app_id, id)",
        "CREATE INDEX campaigns_by_state ON campaigns (state, app_id, id)",
        "CREATE UNIQUE INDEX campaigns_by_key ON campaigns (app_id, idempotency_key) WHERE idempotency_key IS NOT NULL",
        """
        CREATE TABLE campaign_watches (
            app_id BIGINT NOT NULL, event \(dialect: .text) NOT NULL, campaign_id BIGINT NOT NULL, role BIGINT NOT NULL,
            rule TEXT NOT NULL, seconds BIGINT NOT NULL, revenue TEXT, starts_at BIGINT NOT NULL, ends_at BIGINT,
            PRIMARY KEY (app_id, event, campaign_id, role)) \(dialect: .clustered)
        """,
        // `slot` is 0 if a later event replaces this one, and otherwise null, which conflicts with nothing.
        """
        CREATE TABLE campaign_triggers (
            id \(dialect: .serialKey), campaign_id BIGINT NOT NULL, person_id BIGINT NOT NULL, slot BIGINT,
            event_at BIGINT NOT NULL, due_at BIGINT NOT NULL, properties TEXT NOT NULL)
        """,
        "CREATE UNIQUE INDEX campaign_triggers_by_person ON campaign_triggers (person_id, campaign_id, slot)",
        "CREATE INDEX campaign_triggers_due ON campaign_triggers (campaign_id, due_at, id)",
        // `variant` is null until the person first enters. `occurrence` is the last that they were considered for.
        """
        CREATE TABLE campaign_members (
            campaign_id BIGINT NOT NULL, person_id BIGINT NOT NULL, variant \(dialect: .text), occurrence BIGINT,
            entered_at BIGINT, entered_before_at BIGINT, trigger_run BIGINT, triggered_at BIGINT,
            conversions BIGINT NOT NULL DEFAULT 0, revenue DOUBLE PRECISION NOT NULL DEFAULT 0,
            PRIMARY KEY (campaign_id, person_id)) \(dialect: .clustered)
        """,
        """
        CREATE TABLE campaign_skips (
            id \(dialect: .serialKey), campaign_id BIGINT NOT NULL, person_id BIGINT NOT NULL, reason TEXT NOT NULL,
            detail TEXT, at BIGINT NOT NULL)
        """,
        "CREATE INDEX campaign_skips_by_campaign ON campaign_skips (campaign_id, id)",
        "CREATE INDEX campaign_skips_by_person ON campaign_skips (person_id, id)",
        """
        CREATE TABLE campaign_counts (
            campaign_id BIGINT NOT NULL, variant \(dialect: .text) NOT NULL, measure \(dialect: .text) NOT NULL,
            reason \(dialect: .text) NOT NULL, total BIGINT NOT NULL,
            PRIMARY KEY (campaign_id, variant, measure, reason)) \(dialect: .clustered)
        """,
    ]
}
