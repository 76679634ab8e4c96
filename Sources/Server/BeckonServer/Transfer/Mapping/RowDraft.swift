import BeckonWire

/// What a record's fields have said so far.
struct RowDraft {
    var row: ImportRow
    var attributes: [String: JSONValue] = [:]
    /// As written. They are judged once the platform is known.
    var tokens: (apns: String?, firebase: String?)
    /// Set if it is not iOS.
    var otherPlatform: String?
    var devices: [JSONValue] = []
    var facts: [String: JSONValue] = [:]
    /// The first thing that is wrong.
    private(set) var problem: String?
    var warnings: [String] = []

    private static let ownPlatforms = ["ios", "iphone", "ipad", "ipod", "apple", "apns", "fcm", "firebase"]
    private static let otherPlatforms = """
        android gcm google amazon fire kindle adm huawei hms web browser chrome safari firefox edge windows wns mac osx
        linux desktop tvos email sms open
        """.split(whereSeparator: \.isWhitespace)

    init(line: Int) { row = ImportRow(line: line) }

    mutating func fail(_ reason: String) { problem = problem ?? reason }

    /// Returns what is wrong with the text, if anything.
    /// - Parameter isCertain: Whether the column is known to mean the field, rather than just being called so.
    mutating func set(
        _ field: ImportTarget.Field, to text: String, isCertain: Bool, _ names: inout KnownNames
    ) -> String? {
        switch field {
        case .token: tokens.apns = text
        case .firebaseToken: tokens.firebase = text
        case .personID:
            guard !text.isRoundedNumber else { return String.roundedNumberProblem }
            row.personID = try? JSONField(text.json).string(maximumBytes: DeviceAPI.maximumPersonIDBytes).asExternalID
            if row.personID == nil {
                return
                    "is not a person_id: it is over \(DeviceAPI.maximumPersonIDBytes) bytes or has control characters"
            }
        case .language:
            guard let language = names.language(text) else { return "is not a language tag such as en or pt-BR" }
            row.language = language
        case .timeZone:
            guard let zone = names.timeZone(text) else { return "is not a time zone such as Europe/Berlin" }
            row.timeZone = zone
        case .environment:
            row.environment = Self.environments[text] ?? Self.environments[text.lowercased()]
            if row.environment == nil { return "is not an environment: use production or sandbox" }
        case .status:
            // Only Beckon's own words describe the device. Any other is the file's idea of the person's status.
            if !set(status: text) { attributes[field.rawValue] = .string(text) }
        case .platform:
            let name = text.lowercased()
            guard !Self.ownPlatforms.contains(where: name.hasPrefix) else { break }
            if isCertain || Self.otherPlatforms.contains(where: { name.hasPrefix($0) }) {
                otherPlatform = name.abbreviated
            } else {
                attributes[field.rawValue] = .string(text)
            }
        case .unsubscribed, .optedIn:
            // The word says it by itself, whichever way round the column is.
            let isOptOut =
                DeviceStatus(spelt: text) == .unsubscribed ? true : text.truth.map { $0 == (field == .unsubscribed) }
            guard let isOptOut else { return "does not say whether the device is subscribed: use true or false" }
            if isOptOut { row.isUnsubscribed = true }
        case .appVersion, .osVersion, .model: facts[field.rawValue] = .string(text.abbreviated)
        case .members: return "is not a JSON object"
        case .tags, .devices, .ignore: break
        }
        return nil
    }

    private static let environments: [String: PushEnvironment] = [
        "production": .production, "prod": .production, "sandbox": .sandbox, "development": .sandbox, "dev": .sandbox,
    ]

    private mutating func set(status text: String) -> Bool {
        guard let status = DeviceStatus(spelt: text) else { return false }
        switch status {
        case .unsubscribed, .revoked: row.isUnsubscribed = true
        case .permissionDenied: row.isDenied = true
        case .tokenUnregistered, .tokenRefused: row.verdict = status
        case .active, .noToken: break
        }
        return true
    }

    /// Judges the tokens. One of Firebase's may stand in the column for APNs's.
    mutating func claimTokens() {
        var (apns, firebase) = (tokens.apns?.asAPNsToken, tokens.firebase)
        if let text = tokens.apns, apns == nil {
            guard firebase == nil, text.contains(":"), DeviceState.isFirebaseToken(text) else {
                let cause = "is not an APNs token, which is 32 to 400 hexadecimal digits, in pairs"
                return fail("\"\(text.abbreviated)\" \(text.isRoundedNumber ? String.roundedNumberProblem : cause).")
            }
            (apns, firebase) = (nil, text)
        }
        if let firebase, !DeviceState.isFirebaseToken(firebase) {
            return fail(
                "\"\(firebase.abbreviated)\" is not a Firebase token, which is 20 to 4096 letters, digits and -_:..")
        }
        for case (let kind, let token?) in [(TokenKind.apns, apns), (.firebase, firebase)] {
            row.claims.append(ImportRow.Claim(kind: kind, token: token))
        }
    }
}

/// Remembers how a file spells its few languages and time zones.
struct KnownNames {
    private var languages: [String: String?] = [:]
    private var timeZones: [String: String?] = [:]

    mutating func language(_ text: String) -> String? {
        Self.find(text, in: &languages) { LanguageTag($0)?.description }
    }

    mutating func timeZone(_ text: String) -> String? { Self.find(text, in: &timeZones, TimeZoneNames.identifier) }

    private static func find(_ text: String, in known: inout [String: String?], _ read: (String) -> String?) -> String?
    {
        if let name = known[text] { return name }
        let name = read(text)
        if known.count < 2000, text.utf8.count <= 64 { known.updateValue(name, forKey: text) }
        return name
    }
}

extension DeviceStatus {
    fileprivate init?(spelt text: String) {
        if let status = DeviceStatus(rawValue: text) {
            self = status
            return
        }
        let name = text.snakeCased
        guard let status = ["opted_out", "opt_out"].contains(name) ? .unsubscribed : DeviceStatus(rawValue: name) else {
            return nil
        }
        self = status
    }
}
