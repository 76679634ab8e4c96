import BeckonPayload
import BeckonWire
import Foundation

/// What a message says. It is stored as it was posted, and read back by the same code.
struct MessageContent: Sendable {
    static let sharedFields = ["default_language", "data", "event", "locale", "time_zone"]
    static let partFields = [PushContent.field, ActivityContent.field] + FeedChannel.allCases.map(\.field)

    let push: (any Pushable)?
    let feed: FeedContent

    init(_ body: JSONField) throws {
        push = try Self.push(in: body)
        feed = try FeedContent(body)
        guard push != nil || !feed.parts.isEmpty else {
            throw FieldError(PushContent.field, "is required, unless there is a `live_activity`, `inbox` or `in_app`")
        }
    }

    /// Reads only what travels through APNs, which is all that the dispatcher needs.
    static func push(in body: JSONField) throws -> (any Pushable)? {
        let context = try LocalizedText.Context(of: body)
        switch try (body[PushContent.field].optional, body[ActivityContent.field].optional) {
        case (let push?, nil):
            let key = body.value["inbox"]?["collapse_key"]?.string
            return try PushContent(push, in: context, announcing: FeedChannel.all(in: body.value), inboxKey: key)
        case (nil, let activity?): return try ActivityContent(activity, in: context)
        case (nil, nil): return nil
        default: throw body.invalid("can have `push` or `live_activity`, not both")
        }
    }

    /// Whether stored content has anything for APNs.
    static func hasPush(_ content: JSONValue) -> Bool {
        [PushContent.field, ActivityContent.field].contains { content[$0] ?? .null != .null }
    }

    /// Refuses what is too large, or cannot be shown, in any of its languages.
    func checkEveryLanguage(in occurrence: Occurrence) throws {
        try push?.checkSize(in: occurrence)
        for part in feed.parts { try part.checkEveryLanguage() }
    }

    /// An `event.` value that a part uses without a default, and that the message's `event` does not have.
    func missingEventValue(in occurrence: Occurrence) -> (part: String, name: String)? {
        var needs = feed.parts.map { ($0.channel.field, $0.texts.valuesNeededAnywhere) }
        if let push {
            needs.append(
                (type(of: push).field, push.variants.flatMap { push.payload(for: $0, in: occurrence).neededValues }))
        }
        return needs.lazy.compactMap { part, names in names.first(where: TemplateValues.lends).map { (part, $0) } }
            .first
    }

    /// For a message that no event sets off.
    func checkNeedsNoEvent(in occurrence: Occurrence) throws {
        guard let (part, name) = missingEventValue(in: occurrence) else { return }
        throw FieldError(part, "uses `\(name)`, but no event sets this message off")
    }

    /// Refuses what cannot be sent at this time, or under these settings.
    func checkSendable(under settings: SDKSettings, at now: Timestamp) throws {
        if let push, push.expiry?.hasPassed(at: now, forRunStarted: now) == true {
            throw FieldError(type(of: push).field + ".expires_at", "is in the past")
        }
        for part in feed.parts {
            let field = part.channel.field
            guard part.channel.isOn(in: settings) else {
                throw FieldError(field, "is switched off for this app; turn on `sdk.\(field)` in its settings")
            }
            try part.checkTimes(sendingAt: now)
        }
    }
}

extension Pushable {
    /// The default, as `nil`, and then each language in order.
    var variants: [LanguageTag?] { [nil] + languages.sorted { $0.description < $1.description } }

    fileprivate func checkSize(in occurrence: Occurrence) throws {
        for language in variants {
            let payload = payload(for: language, in: occurrence)
            guard payload.ownSize > payload.limit else { continue }
            let limit =
                payload.cover == nil
                ? "APNs's limit is \(payload.limit)"
                : "the limit is \(payload.limit), which encryption and the placeholder make into APNs's "
                    + "\(PayloadTemplate.maximumBytes)"
            throw FieldError(
                Self.field,
                "makes a payload of \(payload.ownSize) bytes\(language.map { " in \($0)" } ?? ""); \(limit)")
        }
    }
}

extension LocalizedText.Context {
    init(of message: JSONField) throws {
        let language = try message["default_language"].optional?.languageTag()
        let values = try TemplateValues(
            data: message["data"].optional?.properties() ?? [:], event: message["event"].optional?.properties() ?? [:],
            locale: message["locale"].optional?.languageTag(),
            timeZone: message["time_zone"].optional?.timeZone() ?? .gmt)
        self.init(defaultLanguage: language, values: values)
    }
}

extension JSONField {
    func languageTag() throws -> LanguageTag {
        guard let tag = try LanguageTag(text()) else { throw invalid("must be a language tag such as en or zh-Hant") }
        return tag
    }
}
