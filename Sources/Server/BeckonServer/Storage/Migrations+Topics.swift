import BeckonDatabase

extension Migrations {
    static let topics: [SQL] = [
        // An archived topic keeps its row, since choices and past messages name it.
        """
        CREATE TABLE topics (
            id \(dialect: .serialKey), app_id BIGINT NOT NULL REFERENCES apps, name \(dialect: .text) NOT NULL,
            is_marketing BIGINT NOT NULL, texts TEXT NOT NULL, created_at BIGINT NOT NULL, archived_at BIGINT,
            position BIGINT NOT NULL DEFAULT 0, revision BIGINT NOT NULL DEFAULT 1, UNIQUE (app_id, name))
        """,
        // A person's latest choice.
        """
        CREATE TABLE topic_choices (
            person_id BIGINT NOT NULL, topic_id BIGINT NOT NULL, is_on BIGINT NOT NULL, at BIGINT NOT NULL,
            source TEXT NOT NULL, PRIMARY KEY (person_id, topic_id)) \(dialect: .clustered)
        """,
        // Every choice, which is the record of consent.
        """
        CREATE TABLE topic_history (
            id \(dialect: .serialKey), person_id BIGINT NOT NULL, topic_id BIGINT NOT NULL, is_on BIGINT NOT NULL,
            at BIGINT NOT NULL, source TEXT NOT NULL, device_id BIGINT, given_at BIGINT)
        """,
        "CREATE INDEX topic_history_by_person ON topic_history (person_id, at, id)",
    ]
}
