import BeckonWire

/// Whose export a file is, which decides what its columns mean unless the caller says otherwise.
enum ImportSource: String, CaseIterable, Sendable, JSONRepresentable {
    case beckon, onesignal, airship, braze

    init(columns: [String]) {
        let names = Set(columns.map(\.snakeCased))
        func has(_ any: String...) -> Bool { !names.isDisjoint(with: any) }
        self =
            if has("token", "fcm_token") {
                .beckon
            } else if has("identifier"), has("device_type", "invalid_identifier") {
                .onesignal
            } else if has("push_address") || (has("channel_id") && has("device_type")) {
                .airship
            } else if has("braze_id", "push_tokens", "custom_attributes", "push_subscribe") {
                .braze
            } else {
                .beckon
            }
    }

    func target(of column: String, beside others: [String]) -> ImportTarget {
        let name = column.snakeCased
        switch self {
        case .beckon: return ImportTarget(header: column, beside: others)
        case .onesignal: return Self.oneSignalColumns[name] ?? .attribute(name)
        case .airship: return Self.airshipColumns[name] ?? .field(.ignore)
        // What is sent to Braze has its custom attributes among the rest.
        case .braze: return Self.brazeColumns[name] ?? Self.attribute(column)
        }
    }

    /// For a member of the object in `column`.
    func target(ofMember member: String, in column: String) -> ImportTarget {
        let column = column.snakeCased
        if column == "topics" { return .topic(member) }
        guard self == .airship, column != "attributes" else { return Self.attribute(member) }
        let isOwn = member.hasPrefix("ua_") || column != "tag_groups"
        return Self.airshipFacts[member].map(ImportTarget.field) ?? .field(isOwn ? .ignore : .tags)
    }

    /// Puts a vendor's codes into Beckon's words; `nil` if the column has none.
    func translation(of column: String) -> (@Sendable (JSONValue) -> JSONValue)? {
        switch (self, column.snakeCased) {
        case (.onesignal, "device_type"):
            return { code in
                let text = Self.wholeNumber(code)?.description ?? code.plainText ?? ""
                return .string(Self.oneSignalPlatforms[text] ?? (Int(text) == nil ? text : "type \(text)"))
            }
        case (.onesignal, "notification_types"):
            return { code in Self.wholeNumber(code).map { .bool($0 > 0) } ?? code }
        case (.onesignal, "timezone"): return { offset in Self.wholeNumber(offset)?.json ?? offset }
        case (.onesignal, "last_active"), (.onesignal, "created_at"):
            return { time in
                Self.wholeNumber(time).flatMap { DateSpelling(epoch: String($0)) }?.canonical(dayFirst: true)?.json
                    ?? time
            }
        case (.airship, "installed"):
            return { $0.plainText?.truth == false ? DeviceStatus.tokenUnregistered.json : .null }
        case (.airship, _) where column.hasPrefix("tag_groups."):
            let group = String(column.dropFirst("tag_groups.".count))
            guard Self.airshipFacts[group] == nil else { return nil }
            return { tags in tags.array?.compactMap(\.plainText).map { "\(group):\($0)" }.json ?? tags }
        default: return nil
        }
    }

    /// Whether the column gives way to another with the same target, as an offset does to a time zone's name.
    func isFallback(_ column: String) -> Bool { self == .onesignal && column.snakeCased == "timezone" }

    /// Also once a spreadsheet has made it `0.0` or `-25,200`.
    private static func wholeNumber(_ value: JSONValue) -> Int? {
        guard let text = value.plainText else { return nil }
        if let number = Int(text) { return number }
        let readings = ImportOptions.DecimalMark.allCases.compactMap(NumberSpelling(text).canonical)
        return readings.compactMap { Double($0).flatMap { Int(exactly: $0) } }.max { $0.magnitude < $1.magnitude }
    }

    /// Keeps the name that the vendor's templates used, if it can be an attribute's.
    private static func attribute(_ name: String) -> ImportTarget {
        .attribute(name.isAttributeName ? name : name.snakeCased)
    }

    private static func columns(_ fields: [String: ImportTarget.Field], ignoring ignored: String) -> [String:
        ImportTarget]
    {
        let ignored = ignored.split(whereSeparator: \.isWhitespace).map { (String($0), ImportTarget.Field.ignore) }
        return fields.merging(ignored) { kept, _ in kept }.mapValues(ImportTarget.field)
    }

    private static let oneSignalColumns = columns(
        [
            "identifier": .token, "external_user_id": .personID, "external_id": .personID, "language": .language,
            "timezone": .timeZone, "timezone_id": .timeZone, "device_type": .platform, "tags": .members,
            "invalid_identifier": .unsubscribed, "notification_types": .optedIn, "game_version": .appVersion,
            "device_os": .osVersion, "device_model": .model, "environment": .environment,
        ],
        ignoring: """
            id onesignal_id session_count ad_id playtime amount_spent badge_count location lat long ip rooted sdk
            web_auth web_p256 test_type unsubscribed_at
            """)

    private static let oneSignalPlatforms = [
        "0": "ios", "1": "android", "2": "fire", "5": "chrome", "7": "safari", "17": "safari", "11": "email",
        "14": "sms",
    ]

    private static let airshipColumns = columns(
        [
            "push_address": .token, "named_user_id": .personID, "device_type": .platform, "opt_in": .optedIn,
            "installed": .status, "tags": .tags, "tag_groups": .members, "attributes": .members,
            "device_attributes": .members, "timezone": .timeZone, "locale_language": .language,
            "environment": .environment,
        ], ignoring: ""
    ).merging(["last_registration": .attribute("last_registration")]) { $1 }

    private static let airshipFacts: [String: ImportTarget.Field] = [
        "timezone": .timeZone, "ua_local_tz": .timeZone, "ua_locale_language": .language, "ua_language": .language,
        "ua_app_version": .appVersion, "ua_device_os": .osVersion, "ua_device_model": .model,
    ]

    private static let brazeColumns = columns(
        [
            "external_id": .personID, "language": .language, "time_zone": .timeZone, "custom_attributes": .members,
            "push_subscribe": .optedIn, "push_tokens": .devices, "environment": .environment,
        ],
        ignoring: """
            braze_id appboy_id user_alias user_aliases random_bucket push_token_import update_existing_only devices apps
            custom_events purchases campaigns_received canvases_received cards_clicked last_coordinates
            subscription_groups
            """
    ).merging(["phone": .attribute("phone_number")]) { $1 }
}
