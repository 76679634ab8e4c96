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
    ]
}
