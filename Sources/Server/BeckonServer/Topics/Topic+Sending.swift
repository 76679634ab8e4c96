import BeckonDatabase
import BeckonWire

/// A topic, as far as choosing people by it needs.
struct TopicRule: Sendable {
    let id: Int64
    /// Off until a person opts in. Any other topic is on until they opt out.
    let isMarketing: Bool

    /// A condition: whether the person whose number `person` gives is subscribed.
    func isOn(for person: SQL) -> SQL {
        """
        COALESCE((SELECT is_on FROM topic_choices WHERE person_id = \(sql: person) AND topic_id = \(id)),
            \(!isMarketing)) = 1
        """
    }
}

extension Reader {
    /// The topic that a request names, which must not be archived.
    func topicRule(_ field: JSONField, in app: Int64) throws -> TopicRule {
        let name = try field.string()
        guard let rule = try topicRule(where: "app_id = \(app) AND name = \(name) AND archived_at IS NULL") else {
            throw field.invalid("names no topic of this app")
        }
        return rule
    }

    func topicRule(where condition: SQL) throws -> TopicRule? {
        try first("SELECT id, is_marketing FROM topics WHERE \(sql: condition)") {
            try TopicRule(id: $0.next(), isMarketing: $0.next())
        }
    }
}
