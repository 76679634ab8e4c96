import BeckonDatabase
import BeckonWire
import Foundation

/// What is known about a person, within the limits that keep sending fast.
struct Attributes: Sendable, Equatable {
    static let maximumCount = 200
    static let maximumBytes = 32 << 10

    private(set) var values: [String: JSONValue]

    init(_ stored: JSONValue = [:]) { values = stored.object ?? [:] }

    /// Sets each value, or removes it if it is `null`. Changes nothing if the result would be too large.
    mutating func apply(_ changes: [String: JSONValue]) throws(FieldError) {
        let merged = values.merging(changes) { _, new in new }.filter { $0.value != .null }
        guard merged.count <= Self.maximumCount else {
            throw FieldError("attributes", "would number \(merged.count); the limit is \(Self.maximumCount)")
        }
        guard JSONValue.object(merged).bytes.count <= Self.maximumBytes else {
            throw FieldError("attributes", "would be larger than the limit of \(Self.maximumBytes) bytes")
        }
        values = merged
    }

    /// With those of `other` that are missing here, as far as they fit.
    func filled(from other: Attributes) -> Attributes {
        let missing = other.values.filter { values[$0.key] == nil }
        var filled = self
        if (try? filled.apply(missing)) != nil { return filled }
        for (name, value) in missing.sorted(by: { $0.key < $1.key }) { try? filled.apply([name: value]) }
        return filled
    }
}

extension Reader {
    func personID(externalID: String, in app: Int64) throws -> Int64? {
        try personIDs(externalIDs: [externalID], in: app).values.first
    }

    func personIDs(externalIDs: some Sequence<String>, in app: Int64) throws -> [String: Int64] {
        let pairs: [(String, Int64)] = try all(
            "SELECT external_id, person_id FROM external_ids WHERE app_id = \(app) AND external_id \(in: externalIDs.map(\.asExternalID))"
        ) { try ($0.next(), $0.next()) }
        return Dictionary(pairs) { first, _ in first }
    }

    /// The person that a path names: by the app's id for them or, failing that, by Beckon's key.
    func personID(named name: String, in app: Int64) throws -> Int64 {
        if let id = try personID(externalID: name, in: app) { return id }
        guard let id = PublicID.personNumber(name),
            try exists("SELECT 1 FROM people WHERE id = \(id) AND app_id = \(app)")
        else { throw Problem.missing("person", name) }
        return id
    }
}

extension Transaction {
    /// The person with `externalID`, created if need be; or, for `nil`, a new anonymous person.
    func person(externalID: String?, in app: Int64, at now: Timestamp) throws -> Int64 {
        if let externalID, let id = try personID(externalID: externalID, in: app) { return id }
        return try createPerson(externalID: externalID, in: app, at: now)
    }

    func createPerson(externalID: String?, in app: Int64, at now: Timestamp) throws -> Int64 {
        let externalID = externalID?.asExternalID
        try externalID?.checkAsNewExternalID()
        let id: Int64 = try required(
            """
            INSERT INTO people (app_id, external_id, attributes, created_at)
            VALUES (\(app), \(externalID), '{}', \(now)) RETURNING id
            """)
        if let externalID { try execute("INSERT INTO external_ids VALUES (\(app), \(externalID), \(id))") }
        return id
    }

    /// Holds the person's row, under which their attributes and tags change.
    func lockAttributes(of person: Int64) throws -> Attributes {
        let stored = try value(
            "SELECT attributes FROM people WHERE id = \(person) \(dialect: .locked)", as: JSONValue.self)
        guard let stored else { throw DatabaseError.personGone }
        return Attributes(stored)
    }

    func store(_ attributes: Attributes, over before: Attributes, of person: Int64, in app: Int64) throws {
        guard attributes != before else { return }
        try execute("UPDATE people SET attributes = \(attributes.values.json) WHERE id = \(person)")
        try noteAttributeNames(Set(attributes.values.keys).subtracting(before.values.keys), in: app)
    }

    func noteAttributeNames(_ names: Set<String>, in app: Int64) throws {
        try note(names, in: "attribute_names", of: app)
    }

    /// In order of name, so that two imports that bring the same new names cannot deadlock.
    func note(_ names: Set<String>, in table: SQL, of app: Int64) throws {
        var rows = Rows()
        for name in names.sorted() { rows.append(app, name) }
        try insert(into: "\(sql: table) (app_id, name)", rows, onConflict: "ON CONFLICT DO NOTHING")
    }
}

extension String {
    /// Swift takes both spellings of "é" for one string and a database does not, so only one is ever stored.
    var asExternalID: String { utf8.allSatisfy { $0 < 0x80 } ? self : precomposedStringWithCanonicalMapping }

    /// An id wins over a key, so one in that form would take what is meant for the key's person.
    func checkAsNewExternalID() throws(FieldError) {
        guard PublicID.personNumber(self) != nil else { return }
        throw FieldError("person_id", "must not be per_ and a number, which is the form of Beckon's own keys")
    }
}
