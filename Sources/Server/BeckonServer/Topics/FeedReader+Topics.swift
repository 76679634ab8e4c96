import BeckonDatabase
import BeckonOpenSSL
import BeckonWire

extension FeedReader {
    /// Changes whenever ``topics()`` would, and costs no reading of texts. It is empty for an app without topics.
    func topicsDigest() throws -> String {
        var state: [UInt8] = []
        try reader.forEach(
            """
            SELECT t.id, t.revision, COALESCE(c.is_on, -1), COALESCE(c.at, 0)
            FROM topics t LEFT JOIN topic_choices c ON c.person_id = \(owner.person) AND c.topic_id = t.id
            WHERE t.app_id = \(owner.app) AND t.archived_at IS NULL ORDER BY t.name
            """
        ) { row in
            for column in 0..<4 { withUnsafeBytes(of: row.integer(column).bigEndian) { state += $0 } }
        }
        return state.isEmpty ? "" : Array(Digest.sha256(state).prefix(8)).hex
    }

    func topics() throws -> [TopicRecord] {
        let choices = try reader.topicChoices(of: owner.person)
        return try reader.liveTopics(in: owner.app).map { $0.record(in: owner.language, given: choices[$0.id]) }
    }
}

extension TopicRecord {
    static let schema = Schema.object([
        "name": .string, "title": .string, "description": .string.optional, "language": .string.optional,
        "marketing": .bool, "on": .bool, "chosen_at": .time.optional,
    ])
}
