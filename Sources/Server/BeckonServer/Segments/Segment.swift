import BeckonDatabase
import BeckonWire

/// A saved rule. Its members are worked out whenever they are asked for, and never stored.
struct Segment: Sendable {
    let id: Int64
    let publicID: String
    let name: String
    let rule: Rule

    /// True for a member `p`, a row of `people`. It reads only that person's rows, each through an index.
    func condition(at now: Timestamp) -> SQL { rule.membership(at: now) }
}

extension Rule {
    func membership(at now: Timestamp) -> SQL { "(p.is_abandoned = 0 AND \(sql: condition(at: now)))" }
}

extension Reader {
    /// The segment that a request names, which must not be deleted.
    func segment(_ field: JSONField, in app: Int64) throws -> Segment {
        let segment = try segment(where: "public_id = \(field.string()) AND app_id = \(app) AND deleted_at IS NULL")
        guard let segment else { throw field.invalid("names no segment of this app") }
        return segment
    }

    /// Also one that has been deleted.
    func segment(id: Int64) throws -> Segment {
        guard let segment = try segment(where: "id = \(id)") else {
            throw DatabaseError(.failed, "Segment \(id) is missing.")
        }
        return segment
    }

    func segment(where condition: SQL) throws -> Segment? {
        let stored: (id: Int64, publicID: String, name: String, app: Int64, rule: JSONValue)? = try first(
            "SELECT id, public_id, name, app_id, rule FROM segments WHERE \(sql: condition)"
        ) { try ($0.next(), $0.next(), $0.next(), $0.next(), $0.next()) }
        return try stored.map {
            let rule = try RuleReader.read(JSONField($0.rule, path: "rule"), in: $0.app, isSaved: true, self)
            return Segment(id: $0.id, publicID: $0.publicID, name: $0.name, rule: rule)
        }
    }
}
