import BeckonDatabase
import BeckonWire

/// Something that Beckon itself knows about a person `p` or a device `d`.
struct Fact: Sendable {
    let value: ComparedValue
    /// All that it can be, if that is known.
    var choices: [String]?

    static let ofPerson: [String: Fact] = [
        "person_id": Fact(value: .text("p.external_id")),
        "created_at": Fact(value: .time("p.created_at")),
    ]

    static let ofDevice: [String: Fact] = [
        "language": Fact(value: .language("d.language")),
        "time_zone": Fact(value: .text("d.time_zone")),
        "model": Fact(value: .text(reported("model"))),
        "app_version": Fact(value: .version(reported("app_version"))),
        "os_version": Fact(value: .version(reported("os_version"))),
        "sdk_version": Fact(value: .version(reported("sdk_version"))),
        "status": choice(DeviceStatus.self, "COALESCE(\(sql: Device.obstacle), 'active')"),
        "permission": choice(NotificationPermission.self, "d.permission"),
        "environment": choice(PushEnvironment.self, "d.environment"),
        "created_at": Fact(value: .time("d.created_at")),
    ]

    private static func reported(_ name: String) -> SQL { .content(ofString: .member(name, of: "d.facts")) }

    private static func choice<Choice: RawRepresentable<String> & CaseIterable>(_: Choice.Type, _ text: SQL) -> Fact {
        Fact(value: .text(text), choices: Choice.allCases.map(\.rawValue))
    }
}

/// What a ``Comparison`` is made with. Its kind decides which comparisons there are, and what they mean.
enum ComparedValue: Sendable {
    /// JSON text. If `readsText`, a string that spells a number or a truth value counts as one.
    case json(SQL, readsText: Bool)
    case text(SQL)
    /// A language tag. `de` stands for `de-AT` too.
    case language(SQL)
    case version(SQL)
    /// Milliseconds.
    case time(SQL)

    static func member(_ name: String, of object: SQL, readsText: Bool) -> ComparedValue {
        .json(.member(name, of: object), readsText: readsText)
    }
}
