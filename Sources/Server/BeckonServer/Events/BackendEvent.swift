import BeckonDatabase
import BeckonWire

/// An event as a backend tells of it.
struct BackendEvent: Sendable {
    static let fields = ["name", "properties", "at", "id"]
    /// A time that is ahead by less is taken for a clock that runs fast.
    private static let toleratedSkewSeconds = 3_600.0

    /// The app's id for them, or Beckon's key.
    let person: String
    let name: String
    let properties: [String: JSONValue]
    let at: Timestamp
    let externalID: String?

    init(_ field: JSONField, of person: JSONField, arrivingAt now: Timestamp) throws {
        self.person = try person.string(maximumBytes: DeviceAPI.maximumPersonIDBytes)
        name = try field["name"].string(maximumBytes: DeviceAPI.maximumEventNameBytes)
        guard !name.hasPrefix("beckon.") else { throw try field["name"].invalid("must not start with \"beckon.\"") }
        properties = try field["properties"].optional?.properties() ?? [:]
        let time = try field["at"].optional?.timestamp() ?? now
        guard time.seconds(since: now) <= Self.toleratedSkewSeconds else {
            throw try field["at"].invalid("is in the future; the server's time is \(now)")
        }
        at = min(time, now)
        externalID = try field["id"].optional?.string()
    }
}

extension Transaction {
    private struct EventIdentity: Hashable {
        let person: Int64
        let name: String
        let externalID: String?
    }

    /// Stores those that are not repeats, creating their people if need be.
    /// - Returns: How many that was, and the keys that name nobody, whose events are left out.
    func store(_ told: [BackendEvent], in app: Int64, at now: Timestamp) throws -> (stored: Int, unknown: Set<String>) {
        let names = Set(told.map(\.person))
        let people = try holdPeople(named: names, in: app, at: now)
        var events = told.compactMap { event in
            people[event.person].map {
                Event(
                    person: $0, name: event.name, properties: event.properties, at: event.at,
                    externalID: event.externalID)
            }
        }
        var seen: Set<EventIdentity> = []
        events = try events.filter { event in
            guard let id = event.externalID else { return true }
            return try seen.insert(EventIdentity(person: event.person, name: event.name, externalID: id)).inserted
                && !exists(
                    // The empty suffix keeps the query off `events_by_name`, where it would read all that have the name.
                    """
                    SELECT 1 FROM events
                    WHERE person_id = \(event.person) AND external_id = \(id) AND name || '' = \(event.name)
                    """)
        }
        try store(events, in: app, at: now)
        return (events.count, names.subtracting(people.keys))
    }

    /// Their rows are held, so that a repeat on another server waits for this one, and so does an erasure.
    private func holdPeople(named names: Set<String>, in app: Int64, at now: Timestamp) throws -> [String: Int64] {
        var people = try personIDs(externalIDs: names, in: app)
        for name in names where people[name] == nil { people[name] = PublicID.personNumber(name) }
        let held: Set<Int64> = try Set(
            values(
                "SELECT id FROM people WHERE id \(in: people.values) AND app_id + 0 = \(app) ORDER BY id \(dialect: .locked)"
            ))
        for name in names.sorted() where people[name].map(held.contains) != true {
            // A key that is unknown must not become somebody's id.
            people[name] = try PublicID.personNumber(name) == nil ? person(externalID: name, in: app, at: now) : nil
        }
        return people
    }
}
