import BeckonDatabase
import BeckonWire

/// What a message and a campaign can both say about how they are sent.
struct DeliveryOptions: Sendable {
    static let fields = ["topic", "transactional", "send_rate"]

    let isTransactional: Bool
    let sendRate: Int64?
    private let topic: JSONField?

    init(_ body: JSONField) throws {
        isTransactional = try body["transactional"].optional?.bool() ?? false
        sendRate = try body["send_rate"].optional?.integer(in: Pace.rates)
        topic = try body["topic"].optional
        _ = try topic?.string()
    }

    func topic(in app: Int64, _ reader: Reader) throws -> Int64? {
        try topic.map { try reader.topicRule($0, in: app).id }
    }

    static let schema = Schema.object([
        "topic": .string.orNull.optional.saying("Only people who are subscribed to it get the message."),
        "transactional": .bool.optional
            .saying("Frees it of quiet hours, caps, the app's send rate and the pause of all marketing."),
        "send_rate": .integer.orNull.optional.saying("At most this many pushes a minute."),
    ])
}
