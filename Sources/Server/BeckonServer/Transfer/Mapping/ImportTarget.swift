import BeckonWire

/// What a column is read as.
enum ImportTarget: Hashable, Sendable, CustomStringConvertible {
    enum Field: String, CaseIterable {
        case token
        case firebaseToken = "fcm_token"
        case personID = "person_id"
        case language
        case timeZone = "time_zone"
        case environment, status, platform, tags, unsubscribed
        case optedIn = "opted_in"
        /// A list of objects, each with a token and what goes with it.
        case devices
        /// An object, whose members are read as columns of their own.
        case members
        case appVersion = "app_version"
        case osVersion = "os_version"
        case model
        case ignore

        /// Where there is no device, a column of this name can only be about the person.
        var describesDevice: Bool { [.language, .timeZone, .environment, .status, .platform].contains(self) }
    }

    case field(Field)
    case attribute(String)
    case topic(String)

    static let choices = (Field.allCases.map(\.rawValue) + ["attributes.NAME", "topics.NAME"]).joined(separator: ", ")

    /// The fields that a header names by itself. The rest would too often be meant as attributes.
    private static let headers = Dictionary(
        uniqueKeysWithValues: [
            Field.token, .firebaseToken, .personID, .language, .timeZone, .environment, .status, .platform, .tags,
            .unsubscribed, .optedIn,
        ].map { ($0.rawValue.squashed, $0) })

    /// Other words for a field, which count in a file that lacks the field's own.
    private static let synonyms: [String: Field] = [
        "devicetoken": .token, "pushtoken": .token, "apnstoken": .token, "firebasetoken": .firebaseToken,
        "externalid": .personID, "externaluserid": .personID, "optedout": .unsubscribed, "optout": .unsubscribed,
        "optin": .optedIn,
    ]

    var description: String {
        switch self {
        case .field(let field): field.rawValue
        case .attribute(let name): "attributes.\(name)"
        case .topic(let name): "topics.\(name)"
        }
    }

    /// Reads what ``description`` writes.
    init?(_ text: String) {
        let parts = text.split(separator: ".", maxSplits: 1).map(String.init)
        switch (parts.count, parts.first?.lowercased()) {
        case (2, "attributes"): self = .attribute(parts[1])
        case (2, "topics"): self = .topic(parts[1])
        default:
            guard let field = Field(rawValue: text) else { return nil }
            self = .field(field)
        }
    }

    /// What a column of Beckon's own format means.
    init(header: String, beside others: [String]) {
        let name = header.squashed
        if header.contains("."), let exact = ImportTarget(header) {
            self = exact
        } else if let field = Self.headers[name] {
            self = .field(field)
        } else if let field = Self.synonyms[name],
            !others.contains(where: { Self.headers[$0.squashed] == field }),
            others.first(where: { Self.synonyms[$0.squashed] == field }) == header
        {
            self = .field(field)
        } else {
            self = .attribute(header.snakeCased)
        }
    }

    /// The header under which an export writes it, so that an import reads it back.
    var header: String {
        guard case .attribute(let name) = self else { return description }
        return ImportTarget(header: name, beside: [name, "token", "person_id"]) == self ? name : description
    }

    /// Whether it says which device or person a row is about.
    var identifies: Bool { holdsTokens || self == .field(.personID) }

    var holdsTokens: Bool { self == .field(.token) || self == .field(.firebaseToken) || self == .field(.devices) }
}
