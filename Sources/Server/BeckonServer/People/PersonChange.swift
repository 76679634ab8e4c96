import BeckonDatabase
import BeckonWire

/// What a backend changes about one person.
struct PersonChange: Sendable {
    static let fields = ["person_id", "attributes", "add_tags", "remove_tags"]

    let attributes: [String: JSONValue]
    let addedTags: [String]
    let removedTags: [String]

    init(_ body: JSONField) throws {
        func tags(_ name: String) throws -> [String] {
            try body[name].optional?.elements(maximum: Tags.maximumCount).map(Tags.checked) ?? []
        }
        try body.allow(only: Self.fields)
        attributes = try body["attributes"].optional?.attributes() ?? [:]
        (addedTags, removedTags) = try (tags("add_tags"), tags("remove_tags"))
    }

    /// For the audit log, which keeps no value.
    var summary: JSONValue {
        .compact([
            "attributes": attributes.isEmpty ? nil : attributes.keys.sorted(),
            "add_tags": addedTags.isEmpty ? nil : addedTags, "remove_tags": removedTags.isEmpty ? nil : removedTags,
        ])
    }

    /// Changes the person whom `name` names, who is created if need be, and returns them.
    /// Everything is checked before anything is written, so a refusal need not end the transaction.
    @discardableResult
    func apply(to name: String, in app: Int64, by rules: AttributeRules, _ transaction: Transaction, at now: Timestamp)
        throws -> Int64
    {
        // A key that is unknown must not become somebody's id.
        let existing =
            try PublicID.personNumber(name) == nil
            ? transaction.personID(externalID: name, in: app) : transaction.personID(named: name, in: app)
        let before = try existing.map(transaction.lockAttributes) ?? Attributes()
        var after = before
        try after.apply(rules.checked(attributes, fromDevice: false))
        let held = try addedTags.isEmpty && removedTags.isEmpty ? nil : existing.map(transaction.tags)
        let tags = try Tags.difference(from: held ?? [], adding: addedTags, removing: removedTags)

        let person = try existing ?? transaction.createPerson(externalID: name, in: app, at: now)
        try transaction.store(after, over: before, of: person, in: app)
        try transaction.apply(tags, to: person, in: app)
        return person
    }
}

extension Transaction {
    /// Gives a known person another id. Phones that are logged in under the old one stay theirs.
    /// - Returns: Whether it differs.
    func changeExternalID(of person: Int64, to id: String, in app: Int64) throws -> Bool {
        let new = id.asExternalID
        guard let old = try required("SELECT external_id FROM people WHERE id = \(person)", as: String?.self) else {
            throw Problem(409, .conflict, "This person is anonymous. They get an id by logging in on their device.")
        }
        guard old != new else { return false }
        try new.checkAsNewExternalID()
        guard try personID(externalID: new, in: app) == nil else {
            throw Problem(
                409, .conflict, "Another person has the id \"\(new.abbreviated)\", and two known people never merge.")
        }
        try execute("DELETE FROM external_ids WHERE app_id = \(app) AND external_id = \(old)")
        try execute("INSERT INTO external_ids VALUES (\(app), \(new), \(person))")
        try execute("UPDATE people SET external_id = \(new) WHERE id = \(person)")
        try execute("UPDATE streams SET former_id = COALESCE(former_id, \(old)) WHERE person_id = \(person)")
        try replaceMentions(of: [old], with: new, person: person, in: app)
        return true
    }
}
