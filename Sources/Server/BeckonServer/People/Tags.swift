import BeckonDatabase
import BeckonWire

/// Labels that a person either has or has not.
enum Tags {
    /// For one person.
    static let maximumCount = DeviceAPI.maximumTags

    /// The tag in the one spelling that is stored.
    static func checked(_ tag: String) throws -> String { try checked(JSONField(.string(tag), path: "tags")) }

    static func checked(_ field: JSONField) throws -> String {
        try field.string(maximumBytes: DeviceAPI.maximumTagBytes).asExternalID
    }

    /// How `held` must change, where a tag that is both added and removed stays.
    static func difference(from held: [String], adding: [String], removing: [String]) throws -> TagDifference {
        let (adding, removing) = try (Set(adding.map(checked)), Set(removing.map(checked)))
        let difference = TagDifference(
            added: adding.subtracting(held), removed: removing.subtracting(adding).intersection(held))
        let count = held.count + difference.added.count - difference.removed.count
        guard count <= maximumCount || difference.added.isEmpty else {
            throw FieldError("tags", "would number \(count); the limit is \(maximumCount)")
        }
        return difference
    }
}

struct TagDifference {
    let added: Set<String>
    let removed: Set<String>
}

extension Reader {
    /// In order of name.
    func tags(of person: Int64) throws -> [String] {
        try values("SELECT name FROM tags WHERE person_id = \(person) ORDER BY name")
    }
}

extension Transaction {
    /// Changes nothing if it throws a `FieldError`.
    func changeTags(of person: Int64, in app: Int64, adding: [String], removing: [String]) throws {
        guard !adding.isEmpty || !removing.isEmpty else { return }
        _ = try lockAttributes(of: person)
        try apply(Tags.difference(from: tags(of: person), adding: adding, removing: removing), to: person, in: app)
    }

    /// The person's row must be held.
    func apply(_ difference: TagDifference, to person: Int64, in app: Int64) throws {
        if !difference.removed.isEmpty {
            try execute("DELETE FROM tags WHERE person_id = \(person) AND name \(in: difference.removed)")
        }
        var rows = Rows()
        for name in difference.added { rows.append(person, name) }
        try insert(into: "tags (person_id, name)", rows, onConflict: "ON CONFLICT DO NOTHING")
        try noteTagNames(difference.added, in: app)
    }

    func noteTagNames(_ names: Set<String>, in app: Int64) throws { try note(names, in: "tag_names", of: app) }
}
