import BeckonDatabase
import BeckonTestSupport
import BeckonWire

/// Random people with awkward values, and random rules about them.
struct Population {
    struct Phone {
        let facts: [String: JSONValue]
        let isActive: Bool
    }

    struct Member {
        var id: Int64 = 0
        let facts: [String: JSONValue]
        let isAbandoned: Bool
        let attributes: [String: JSONValue]
        let tags: [String]
        let choices: [String: Bool]
        let phones: [Phone]
        let events: [(name: String, properties: [String: JSONValue], at: Timestamp)]
    }

    /// 2026-03-05T12:00:00Z.
    static let now = Timestamp(milliseconds: 1_772_712_000_000)
    static let isMarketing = ["offers": true, "orders": false]

    private static let names = ["a", "größe", "x-1"]
    private static let tags = ["vip", "VIP", "it's"]
    private static let languages = ["de", "de-AT", "DE_at", "deu", "pt-BR", "en"]
    private static let versions = ["2.9", "2.10", "2.10.0", "2.10.1-beta", "10", "02.9", "1.2.3.4"]
    private static let dates: [JSONValue] = [
        "2026-03-05", "2026-03-04", "2026-03-05T12:00:00Z", "2026-03-04T23:59:59.999Z", "2026-03-05T00:30:00+01:00",
        "2026-03-06 08:00:00", "2024-02-29", "1969-12-31T23:59:59Z",
    ]
    private static let numbers: [JSONValue] = [0, 7, 7.0, -3, 19.9, 1e21, 9_007_199_254_740_993, 9_007_199_254_740_992]
    private static let simple: [JSONValue] =
        numbers + [
            true, false, "true", "7", "007", "19.90", "1e1", "7 ", "9007199254740993", "gold", "Gold", "ÉTÉ", "été",
            "null",
            "100%", "a_c", "abc", "[^a]*?", "a-c", "\"7\"", "back\\slash", "'; --", "n", "👩‍👧",
        ]
    private static let odd: [JSONValue] = [
        "", "2026-02-30", "2025-02-29", "1e999", "two\nlines", "nul\0gold", [], ["gold", 7, true],
        ["Gold", "7", ["abc"]],
        ["a": "gold"],
    ]

    private var random: SeededGenerator
    private(set) var members: [Member] = []

    init(count: Int, seed: Int) {
        random = SeededGenerator(seed: seed)
        for number in 0..<count { members.append(member(number)) }
    }

    private mutating func pick<Value>(_ values: [Value]) -> Value { random.pick(values) }

    private mutating func several<Value>(upTo most: Int, _ make: (inout Self) -> Value) -> [Value] {
        (0..<pick(Array(0...most))).map { _ in make(&self) }
    }

    private mutating func object() -> [String: JSONValue] {
        let pairs = several(upTo: 6) { ($0.pick(Self.names), $0.pick(Self.simple + Self.dates + Self.odd + [.null])) }
        return Dictionary(pairs) { first, _ in first }
    }

    private mutating func past() -> Timestamp { Self.now.adding(seconds: -3600 * Double(pick(Array(0..<60)))) }

    private mutating func member(_ number: Int) -> Member {
        let phones = several(upTo: 2) { this in
            let isActive = this.pick([true, true, false])
            let facts = JSONValue.compact([
                "language": this.pick(Self.languages + [nil]), "app_version": this.pick(Self.versions + ["dev", nil]),
                "model": this.pick(["iPhone15,2", "iPad13,1", nil]), "status": isActive ? "active" : "unsubscribed",
            ])
            return Phone(facts: facts.object ?? [:], isActive: isActive)
        }
        let facts = JSONValue.compact(["person_id": number % 5 == 0 ? nil : "p\(number)", "created_at": past()])
        return Member(
            facts: facts.object ?? [:], isAbandoned: number % 5 == 0 && phones.isEmpty, attributes: object(),
            tags: Array(Set(several(upTo: 2) { $0.pick(Self.tags) })),
            choices: Dictionary(several(upTo: 2) { ($0.pick(["offers", "orders"]), $0.pick([true, false])) }) { $1 },
            phones: phones, events: several(upTo: 6) { ($0.pick(["view", "buy"]), $0.object(), $0.past()) })
    }

    mutating func rule(depth: Int) -> JSONValue {
        switch pick(Array(0..<(depth > 0 ? 16 : 10))) {
        case 0...3: return comparison("attribute")
        case 4: return pick([["tag": pick(Self.tags).json], ["topic": pick(["offers", "orders"]).json]])
        case 5, 6: return fact()
        case 7...9:
            let bounds: (Int?, Int?) = pick([(nil, nil), (2, nil), (nil, 0), (nil, 1), (1, 2)])
            return .compact([
                "event": pick(["view", "buy"]), "at_least": bounds.0, "at_most": bounds.1,
                "within": pick([nil, 3600, 86_400]), "since": pick([nil, nil, Self.now.adding(seconds: -40 * 3600)]),
                "until": pick([nil, nil, Self.now.adding(seconds: -3600)]),
                "where": several(upTo: 1) { $0.comparison("property") },
            ])
        case 10, 11: return ["not": rule(depth: depth - 1)]
        default: return .object([pick(["all", "any"]): several(upTo: 3) { $0.rule(depth: depth - 1) }.json])
        }
    }

    private static let ordering = ["greater", "greater_or_equal", "less", "less_or_equal"]
    private static let moments = dates + [["days_from_now": -1], ["days_from_now": 0], ["hours_from_now": -12]]

    private mutating func comparison(_ subject: String) -> JSONValue {
        let (kind, value): (String, JSONValue?) =
            switch pick(Array(0..<9)) {
            case 0: (pick(["set", "not_set"]), nil)
            case 1, 2: (pick(["equal", "not_equal"]), pick(Self.simple + Self.moments + [""]))
            case 3: ("one_of", ([pick(Self.simple)] + several(upTo: 4) { $0.pick(Self.simple) }).json)
            case 4, 5: ("contains", pick(Self.simple + ["OLD", "%", "_", "*", "]", "^", "\\", "-", "\"", "."]))
            default: (pick(Self.ordering), pick(Self.numbers + Self.moments))
            }
        let members: [String: JSONValue?] = [subject: pick(Self.names).json, "is": kind.json, "value": value]
        return .object(members.compactMapValues { $0 })
    }

    private mutating func fact() -> JSONValue {
        let same = pick(["equal", "not_equal"]).json
        let any = pick(Self.ordering + ["equal", "not_equal"]).json
        let choices: [JSONValue] = [
            ["device": "language", "is": same, "value": pick(["de", "de-at", "pt", "en-GB"]).json],
            ["device": "language", "is": "one_of", "value": ["en", "pt", "de-AT"]],
            ["device": "app_version", "is": any, "value": pick(Self.versions).json],
            ["device": "app_version", "is": "one_of", "value": ["2.10", "10.0"]],
            ["device": "model", "is": "contains", "value": "ipad"], ["device": "model", "is": "not_set"],
            ["device": "status", "is": same, "value": "active"],
            ["person": "person_id", "is": pick(["set", "not_set"]).json],
            ["person": "person_id", "is": "one_of", "value": ["p1", "p22", "P3"]],
            ["person": "created_at", "is": any, "value": pick(Self.moments)],
        ]
        return pick(choices)
    }

    /// Writes the rows itself, with another app's person after each of this one's.
    func stored(in app: Int64, beside other: Int64, _ transaction: Transaction) throws -> [Member] {
        let topics: [String: Int64] = try Dictionary(
            uniqueKeysWithValues: Self.isMarketing.map { name, isMarketing in
                try (
                    name,
                    transaction.required(
                        """
                        INSERT INTO topics (app_id, name, is_marketing, texts, created_at)
                        VALUES (\(app), \(name), \(isMarketing), '{}', 0) RETURNING id
                        """)
                )
            })
        var (people, tags, choices, devices, events) = (Rows(), Rows(), Rows(), Rows(), Rows())
        var members = members
        for index in members.indices {
            members[index].id = Int64(2 * index + 1)
            let (id, member) = (members[index].id, members[index])
            let created = member.facts["created_at"]?.string.flatMap(Timestamp.init(rfc3339:))
            people.append(
                id, app, member.facts["person_id"]?.string, member.attributes.json, created, member.isAbandoned)
            people.append(id + 1, other, "stranger", member.attributes.json, created, false)
            for tag in member.tags { tags.append(id, tag) }
            for (topic, isOn) in member.choices { choices.append(id, topics[topic], isOn, 0, "api") }
            for phone in member.phones {
                devices.append(
                    app, id, 0, "ab", "production", phone.facts["language"]?.string, !phone.isActive, phone.facts.json,
                    0, 0)
            }
            for event in member.events { events.append(app, id, event.name, event.properties.json, event.at) }
        }
        try transaction.insert(into: "people (id, app_id, external_id, attributes, created_at, is_abandoned)", people)
        try transaction.insert(into: "tags (person_id, name)", tags)
        try transaction.insert(into: "topic_choices (person_id, topic_id, is_on, at, source)", choices)
        try transaction.insert(
            into: """
                devices (app_id, person_id, after_run, token, environment, language, is_unsubscribed, facts, created_at,
                    updated_at)
                """, devices)
        try transaction.insert(into: "events (app_id, person_id, name, properties, at)", events)
        return members
    }
}
