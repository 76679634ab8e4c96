import BeckonDatabase
import BeckonWire

/// Something that a person did.
struct Event: Sendable {
    let person: Int64
    /// `nil` if a backend told of it.
    var device: Int64?
    let name: String
    let properties: [String: JSONValue]
    let at: Timestamp
    /// The message that the person last came from.
    var message: String?
}

extension Transaction {
    /// The one way in for events. Whatever they set off commits with them.
    func store(_ events: [Event], in app: Int64, at now: Timestamp) throws {
        guard !events.isEmpty else { return }
        var rows = Rows()
        for event in events {
            rows.append(app, event.person, event.device, event.name, event.properties.json, event.at, event.message)
        }
        try insert(into: "events (app_id, person_id, device_id, name, properties, at, message)", rows)
        try queueWebhooks(for: events, in: app, at: now)
    }
}
