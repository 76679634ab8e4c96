import BeckonDatabase
import BeckonWire

/// The `to` of a message.
enum Addressing: Sendable {
    case everyone
    /// By the app's ids, or by Beckon's keys.
    case people([String])
    case segment(JSONField)

    private static let maximumPeople = 10_000

    init(_ to: JSONField) throws {
        try to.allow(only: ["everyone", "people", "segment"])
        switch try (to["everyone"].optional?.bool() ?? false, to["people"].optional, to["segment"].optional) {
        case (true, nil, nil): self = .everyone
        case (false, nil, let segment?):
            _ = try segment.string()
            self = .segment(segment)
        case (false, let people?, nil):
            let names = try people.elements(maximum: Self.maximumPeople)
                .map { try $0.string(maximumBytes: DeviceAPI.maximumPersonIDBytes) }
            guard !names.isEmpty else { throw people.invalid("must name at least one person") }
            self = .people(names)
        default: throw to.invalid("must be one of {\"everyone\": true}, {\"people\": [ids]} and {\"segment\": id}")
        }
    }

    static let schema = Schema.object([
        "everyone": .bool.optional, "people": .array(.string).optional.saying("The app's ids, or Beckon's keys."),
        "segment": .string.optional.saying("A segment's id."),
    ])
}

/// Whom an ``Addressing`` names at this moment.
struct Addressees: Sendable {
    private static let sampleSize = 5

    /// In order; `nil` for everyone. A segment's are gathered only once its run has started.
    let people: [Int64]?
    let unknownPeople: [String]
    /// 0 for a segment.
    let devices: Int
    /// The `to` of the message's report.
    let summary: JSONValue
    private(set) var segment: Segment?
    private let app: Int64

    init(_ addressing: Addressing, in app: Int64, _ reader: Reader) throws {
        switch addressing {
        case .everyone: try self.init(everyoneIn: app, reader)
        case .people(let names): try self.init(names, in: app, reader)
        case .segment(let field): try self.init(reader.segment(field, in: app), in: app)
        }
    }

    init(_ segment: Segment, in app: Int64) {
        (self.app, people, unknownPeople, devices) = (app, [], [], 0)
        summary = .of(["segment": segment.publicID, "name": segment.name])
        self.segment = segment
    }

    private init(everyoneIn app: Int64, _ reader: Reader) throws {
        (self.app, people, unknownPeople, summary) = (app, nil, [], ["everyone": true])
        devices = try reader.required("SELECT COUNT(*) FROM devices WHERE app_id = \(app)")
    }

    private init(_ names: [String], in app: Int64, _ reader: Reader) throws {
        self.app = app
        let known = try reader.people(named: names, in: app)
        let people = Set(known.values).sorted()
        self.people = people
        unknownPeople = Set(names).subtracting(known.keys).sorted()
        devices = try reader.required("SELECT COUNT(*) FROM devices WHERE app_id = \(app) AND person_id \(in: people)")
        var seen: Set<String> = []
        let sample = names.filter { seen.count < Self.sampleSize && seen.insert($0).inserted }
        summary = .of(["people": people.count + unknownPeople.count, "sample": sample])
    }

    func size(_ reader: Reader, at now: Timestamp) throws -> (people: Int, devices: Int, reachable: Int) {
        try segment.map { try reader.count($0, in: app, at: now) } ?? (
            countPeople(reader), devices, countReachable(reader)
        )
    }

    /// With or without a device, but for anonymous people whose device has gone.
    func countPeople(_ reader: Reader) throws -> Int {
        try people?.count
            ?? reader.required(
                """
                SELECT (SELECT COUNT(*) FROM people WHERE app_id = \(app))
                    - (SELECT COUNT(*) FROM people WHERE app_id = \(app) AND is_abandoned = 1)
                """)
    }

    /// The devices that are active.
    private func countReachable(_ reader: Reader) throws -> Int {
        if let people {
            return try reader.required(
                """
                SELECT COUNT(*) FROM devices d
                WHERE d.app_id = \(app) AND d.person_id \(in: people) AND \(sql: Device.obstacle) IS NULL
                """)
        }
        // `Device.obstacle` again, spelt as the two partial indexes are: reading a million rows is ten times slower.
        let unreachable: Int = try reader.required(
            """
            SELECT (
                SELECT COUNT(*) FROM devices WHERE app_id = \(app)
                    AND (revoked_at IS NOT NULL OR is_unsubscribed = 1 OR permission = 'denied'
                    OR (token IS NULL OR token_verdict IS NOT NULL) AND (fcm_token IS NULL OR fcm_verdict IS NOT NULL))
            ) + CASE WHEN EXISTS (SELECT 1 FROM fcm_credentials WHERE app_id = \(app)) THEN 0 ELSE (
                SELECT COUNT(*) FROM devices WHERE app_id = \(app)
                    AND token IS NOT NULL AND token_verdict IS NOT NULL AND fcm_token IS NOT NULL AND fcm_verdict IS NULL
                    AND revoked_at IS NULL AND is_unsubscribed = 0 AND COALESCE(permission, '') <> 'denied'
            ) END
            """)
        return max(0, devices - unreachable)
    }
}

extension Reader {
    /// By the app's ids or Beckon's keys. The app's own id wins, should it look like a key.
    func people(named names: [String], in app: Int64) throws -> [String: Int64] {
        var known = try personIDs(externalIDs: names, in: app)
        let keys = names.filter { known[$0] == nil }.compactMap(PublicID.personNumber)
        guard !keys.isEmpty else { return known }
        let found: [Int64] = try values("SELECT id FROM people WHERE id \(in: keys) AND app_id = \(app)")
        let named = Set(names)
        for id in found where named.contains(PublicID.person(id)) { known[PublicID.person(id)] = id }
        return known
    }

    /// The `to` that would address the run's people again.
    func to(of run: Run) throws -> JSONValue {
        let stored: (summary: JSONValue, unknown: JSONValue)? = try first(
            "SELECT audience, unknown_people FROM messages WHERE id = \(run.messageID)"
        ) { try ($0.next(), $0.next()) }
        if let segment = stored?.summary["segment"] { return ["segment": segment] }
        if stored?.summary["everyone"] != nil { return ["everyone": true] }
        let known = try all(
            """
            SELECT t.person_id, p.external_id FROM recipients t LEFT JOIN people p ON p.id = t.person_id
            WHERE t.run_id = \(run.id) ORDER BY t.person_id
            """
        ) { row in
            let key = try PublicID.person(row.next())
            return try JSONValue.string(row.next(String?.self) ?? key)
        }
        return ["people": .array(known + (stored?.unknown.array ?? []))]
    }
}
