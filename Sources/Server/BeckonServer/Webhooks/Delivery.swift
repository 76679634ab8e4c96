import BeckonDatabase
import BeckonWire

/// One request to a webhook, and the tries at it.
struct Delivery: Sendable {
    enum State: String, CaseIterable, SQLConvertible, JSONRepresentable {
        case pending, delivered, failed

        /// When a delivery that came to this state at `now` leaves the log.
        func expiry(from now: Timestamp) -> Timestamp { now.adding(seconds: (self == .delivered ? 3 : 14) * 86_400) }
    }

    let id: Int64
    let type: WebhookType
    let state: State
    let itemCount: Int
    /// How many tries have begun.
    let attempts: Int
    let dueAt: Timestamp?
    let createdAt: Timestamp
    /// The latest of those that have ended, oldest first.
    let tries: [JSONValue]

    static let columns: SQL = "id, type, state, item_count, attempts, due_at, created_at, tries"

    init(_ row: inout Row) throws {
        id = try row.next()
        type = try row.next()
        state = try row.next()
        itemCount = try row.next()
        attempts = try row.next()
        dueAt = try row.next()
        createdAt = try row.next()
        tries = try row.next(JSONValue.self).array ?? []
    }

    /// The time keeps it apart from one that had the same number before a backup was restored.
    var publicID: String { "dlv_\(id)_\(String(createdAt.milliseconds, radix: 36))" }

    static func number(in publicID: String) -> Int64? {
        publicID.split(separator: "_").dropFirst().first.flatMap { Int64($0) }
    }

    var json: JSONValue {
        .of([
            "id": publicID, "type": type, "state": state, "items": itemCount, "created_at": createdAt,
            "next_try_at": dueAt, "tries": tries,
        ])
    }

    static let schema = Schema.object([
        "id": .string.saying("The header `webhook-id`."), "type": .choice(WebhookType.self),
        "state": .choice(State.self), "items": .integer, "created_at": .time, "next_try_at": .time.orNull,
        "tries": .array(.object(["at": .time, "status": .integer.orNull, "error": .string.orNull, "ms": .integer])),
        "body": .anything.optional.saying("Of one delivery that is asked for by id, until it is delivered."),
        "response": .string.orNull.optional.saying("Of a test: the start of the receiver's answer."),
    ])
}

extension Reader {
    /// `condition` may go on with an order, a limit or a lock.
    func deliveries(where condition: SQL) throws -> [Delivery] {
        try all("SELECT \(sql: Delivery.columns) FROM webhook_deliveries WHERE \(sql: condition)", Delivery.init)
    }

    /// What is posted. `nil` once the delivery has been made, or erased.
    func body(of delivery: Delivery, to webhook: Webhook) throws -> JSONValue? {
        let parcel = try first(
            "SELECT \(sql: Parcel.columns) FROM webhook_deliveries WHERE id = \(delivery.id) AND items IS NOT NULL",
            Parcel.init)
        guard let parcel else { return nil }
        let data = try JSONValue.of(["app_id": app(webhook.appID).publicID, "items": spellOut(parcel.unpacked())])
        return .of(["type": delivery.type, "timestamp": delivery.createdAt, "data": data])
    }
}
