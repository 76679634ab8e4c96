import BeckonDatabase
import BeckonOpenSSL
import BeckonPayload
import BeckonWire

/// The body of `POST ~/messages`.
struct MessageRequest: Sendable {
    private static let contentFields = MessageContent.sharedFields + MessageContent.partFields
    /// A `send_at` that is less far in the past is a slow request or a wrong clock, and means now.
    private static let toleratedSeconds = 300.0

    let publicID = PublicID.random("msg")
    let addressing: Addressing
    let name: String?
    /// Only a label: a test is sent, counted and approved like any other message.
    let isTest: Bool
    let sendAt: Timestamp?
    let delivery: DeliveryOptions
    let content: MessageContent
    let storedContent: JSONValue
    /// The same for the same message, however its JSON is laid out.
    let digest: String

    init(_ body: JSONField, at now: Timestamp) throws {
        try body.allow(only: ["to", "name", "test", "send_at"] + DeliveryOptions.fields + Self.contentFields)
        addressing = try Addressing(body["to"])
        name = try body["name"].optional.flatMap { $0.value == "" ? nil : try $0.string() }
        isTest = try body["test"].optional?.bool() ?? false
        sendAt = try body["send_at"].optional?.timestamp()
        delivery = try DeliveryOptions(body)
        content = try MessageContent(body)
        storedContent = try .object(body.object().filter { Self.contentFields.contains($0.key) })
        digest = Digest.sha256(body.value.bytes).base64URL

        let occurrence = Occurrence(envelope: PushEnvelope(message: publicID, run: 1), startedAt: now)
        try content.checkEveryLanguage(in: occurrence)
        if body.value["event"]?.object == nil { try content.checkNeedsNoEvent(in: occurrence) }
    }

    func start(postedAt now: Timestamp) throws -> Timestamp {
        guard let sendAt else { return now }
        guard now.seconds(since: sendAt) <= Self.toleratedSeconds else { throw FieldError("send_at", "is in the past") }
        return max(now, sendAt)
    }

    func launch(in app: Int64, _ reader: Reader) throws -> Launch {
        let handling = try Handling(
            topic: delivery.topic(in: app, reader), isTransactional: delivery.isTransactional,
            pace: delivery.sendRate == nil ? nil : publicID)
        return try Launch(content, to: Addressees(addressing, in: app, reader), handling, in: app, reader)
    }

    static let schema = Schema.object([
        "to": Addressing.schema, "name": .string.optional.saying("A label for lists. No device sees it."),
        "test": .bool.optional.saying("Marks the message as a test, and changes nothing else."),
        "default_language": .string.optional.saying("For a device whose language no text suits. English by default."),
        "data": .map(.anything).optional.saying("Values for `{{ data.name }}` in the templates."),
        "event": .map(.anything).optional.saying("Values for `{{ event.name }}`, as a campaign's trigger would lend."),
        "locale": .string.optional.saying("A language tag, for the filters that write numbers and dates."),
        "time_zone": .string.optional.saying("For those filters too. UTC by default."),
        "send_at": .time.orNull.optional.saying("When to send it, and to decide who is in its audience."),
        "push": PushContent.schema.optional,
        "live_activity": ActivityContent.schema.optional.saying("Instead of `push`."),
        "inbox": InboxContent.schema.optional, "in_app": InAppContent.schema.optional,
    ]).extended(by: DeliveryOptions.schema)
}
