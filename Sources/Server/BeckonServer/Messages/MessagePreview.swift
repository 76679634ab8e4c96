import BeckonDatabase
import BeckonHTTP
import BeckonPayload
import BeckonWire

/// Answers how a message would look. What is wrong with it is part of the answer, as it is still being written.
func previewMessage(_ call: Call, _ app: App) async throws -> Response {
    let body = try await call.body()
    var preview = MessagePreview(at: call.now)
    let language = preview.noting { try body["language"].optional?.languageTag() }
    let name = preview.noting { try body["person_id"].optional?.string(maximumBytes: DeviceAPI.maximumPersonIDBytes) }
    if name != nil { try call.scopes.require(.only([.readPeople]), to: "preview with a person's values") }
    let wasSent = preview.noting { try body["sent"].optional?.bool() } ?? false
    let settings = try await call.database.read { try $0.settings(of: app.id) }
    var person: Addressee?
    do {
        if let name { person = try await call.database.read { try Addressee(name, in: app, $0) } }
    } catch let problem as Problem where problem.code == .notFound {
        preview.note(FieldError("person_id", "is not one of this app's people"))
    }
    let message = preview.noting { () -> [String: JSONValue]? in
        try body.allow(only: ["message", "person_id", "language", "sent", "event"])
        var message = try body["message"].object()
        guard let event = try body["event"].optional else { return message }
        // As a trigger would lend them.
        message["event"] = event.value
        message["locale"] = message["locale"] ?? (language ?? person?.language)?.description.json
        message["time_zone"] = message["time_zone"] ?? settings.sending.members["time_zone"]
        return message
    }
    if let message {
        preview.render(message, for: person, reading: language ?? person?.language, under: wasSent ? nil : settings.sdk)
    }
    if !wasSent, let topic = JSONField(message?["topic"] ?? .null, path: "topic").optional {
        do {
            _ = try await call.database.read { try $0.topicRule(topic, in: app.id) }
        } catch let error as FieldError {
            preview.note(error)
        }
    }
    return .json(preview.json)
}

/// A message as one person would get it, made by the code that sends it.
struct MessagePreview {
    private let occurrence: Occurrence
    private var problem: FieldError?
    private var skipped: (reason: String, detail: String?)?
    private var language: LanguageTag?
    private var push: JSONValue?
    private var bytes = 0
    private var isShortened = false
    private var sizes: [JSONValue] = []
    private var inbox: InboxRecord?
    private var layout: JSONValue?
    private var needs: Set<String> = []

    fileprivate init(at now: Timestamp) {
        occurrence = Occurrence(envelope: PushEnvelope(message: PublicID.random("msg"), run: 1), startedAt: now)
    }

    fileprivate mutating func note(_ error: FieldError) { problem = problem ?? error }

    fileprivate mutating func noting<Value>(_ read: () throws -> Value?) -> Value? {
        do {
            return try read()
        } catch {
            note(error as? FieldError ?? FieldError("", "\(error)"))
            return nil
        }
    }

    /// Each part is read by itself, so that a fault in one leaves the others to be seen. Without `settings`, it is
    /// not asked whether the message could be sent now.
    fileprivate mutating func render(
        _ message: [String: JSONValue], for person: Addressee?, reading reader: LanguageTag?,
        under settings: SDKSettings?
    ) {
        let body = JSONField(.object(message.merging(["to": ["everyone": true]]) { $1 }))
        let now = occurrence.startedAt
        if let request = noting({ try MessageRequest(body, at: now) }), let settings {
            _ = noting { try request.content.checkSendable(under: settings, at: request.start(postedAt: now)) }
        }
        guard let context = try? LocalizedText.Context(of: body) else { return }

        if let push = try? MessageContent.push(in: body) {
            add(push, for: person, reading: reader)
            needs.formUnion(push.variants.flatMap { push.payload(for: $0, in: occurrence).neededValues })
            let offered = push.variants.compactMap { $0 }
            language =
                reader?.bestMatch(in: offered) ?? (context.defaultLanguage ?? LanguageTag("en"))?.bestMatch(in: offered)
                ?? offered.first
        }
        if let content = try? InboxContent(body[FeedChannel.inbox.field], in: context),
            (try? content.checkEveryLanguage()) != nil
        {
            let filler = filler(for: content, person, reading: reader)
            let expiry = content.expiry(sendingAt: now)
            inbox = try? content.record(of: occurrence.envelope, sentAt: now, expiresAt: expiry, by: filler)
        }
        if let content = try? InAppContent(body[FeedChannel.inApp.field], in: context) {
            layout = try? content.layout(by: filler(for: content, person, reading: reader))
        }
    }

    private mutating func filler(for part: some FeedPart, _ person: Addressee?, reading reader: LanguageTag?)
        -> TextFiller
    {
        let texts = part.texts
        needs.formUnion(texts.valuesNeededAnywhere)
        let values = (person ?? .nobody).withAttributes { $0.values(named: texts.usedValues) }
        var filler = TextFiller(language: reader, values: values, showsGaps: true)
        if person != nil {
            if let missing = texts.neededValues(reading: nil).first(where: { values[$0] == nil }) {
                skipped = skipped ?? (Outcome.missingValue, missing)
            } else {
                filler = texts.filler(reading: reader, with: values)
            }
        }
        language = language ?? texts.language(for: filler.language)
        return filler
    }

    private mutating func add(_ content: any Pushable, for person: Addressee?, reading reader: LanguageTag?) {
        let template = content.payload(for: reader, in: occurrence)
        var payload: [UInt8] = []
        do {
            try person?.withAttributes { try template.render(for: $0, into: &payload) }
        } catch PayloadTemplate.Refusal.missingValue(let name) {
            skipped = (Outcome.missingValue, name)
        } catch {
            skipped = (Outcome.payloadTooLarge, nil)
        }
        let shown = (person ?? .nobody).withAttributes(template.preview)
        (bytes, isShortened) = (shown.sentSize, shown.isShortened)
        sizes = content.variants.dropFirst(content.languages.isEmpty ? 0 : 1).map { language in
            let size = (person ?? .nobody).withAttributes(content.payload(for: language, in: occurrence).preview)
                .sentSize
            return .of(["language": language?.description, "bytes": size])
        }

        guard let content = content as? PushContent, let json = try? JSONValue(parsing: shown.payload) else { return }
        let (aps, own) = (json["aps"], json[PushEnvelope.key])
        push = .of([
            "title": aps?["alert"]?["title"], "subtitle": aps?["alert"]?["subtitle"], "body": aps?["alert"]?["body"],
            "link": own?[PushEnvelope.Key.link], "media": own?[PushEnvelope.Key.media],
            "badge": aps?["badge"] ?? own?[PushEnvelope.Key.badge], "placeholder": content.placeholderText(for: reader),
            "buttons": (own?[PushEnvelope.Key.buttons]?.array ?? []).compactMap { $0["label"] },
        ])
    }

    fileprivate var json: JSONValue {
        .of([
            "problem": problem.map { JSONValue.of(["field": $0.path, "detail": $0.description]) },
            // A sample event need not have every property.
            "skipped": skipped.flatMap { TemplateValues.lends($0.detail ?? "") ? nil : $0 }.map {
                JSONValue.of(["reason": $0.reason, "detail": $0.detail])
            },
            "language": language?.description, "push": push, "bytes": bytes, "limit": PayloadTemplate.maximumBytes,
            "shortened": isShortened, "sizes": sizes, "inbox": inbox, "in_app": layout,
            "needs": needs.filter { !TemplateValues.lends($0) }.sorted(),
        ])
    }

    static let requestSchema = Schema.object([
        "message": .anything.saying("As it would be posted. Its `to` is ignored."),
        "person_id": .string.orNull.optional.saying("Whose values fill the templates."),
        "language": .string.orNull.optional.saying("By default that of the person's device, or else the message's."),
        "event": .map(.anything).orNull.optional.saying("Sample properties, for a message that an event sets off."),
        "sent": .bool.optional.saying("For a message that was sent: leaves out whether it could be sent now."),
    ])

    static let schema = Schema.object([
        "problem": .object(["field": .string, "detail": .string]).orNull.saying("Why posting would be refused."),
        "skipped": .object(["reason": .string, "detail": .string.orNull]).orNull
            .saying("Why the person would not get it, or a part of it."),
        "language": .string.orNull,
        "push": .object([
            "title": .string.orNull, "subtitle": .string.orNull, "body": .string.orNull, "link": .string.orNull,
            "media": .string.orNull, "badge": .either(.integer, .string).orNull, "placeholder": .string.orNull,
            "buttons": .array(.string),
        ]).orNull,
        "bytes": .integer.saying("Of the push as APNs is given it, after any encryption."), "limit": .integer,
        "shortened": .bool.saying("Whether the texts were cut to fit."),
        "sizes": .array(.object(["language": .string.orNull, "bytes": .integer])),
        "inbox": InboxRecord.schema.orNull, "in_app": .map(.anything).orNull.saying("The layout."),
        "needs": .array(.string).saying("The person's values that it uses without a default, in any part or language."),
    ])
}
