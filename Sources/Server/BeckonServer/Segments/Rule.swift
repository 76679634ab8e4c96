import BeckonDatabase
import BeckonWire

/// Who is in a segment, with every name in it looked up.
indirect enum Rule: Sendable {
    case all([Rule])
    case any([Rule])
    case not(Rule)
    case attribute(String, Comparison)
    case person(Fact, Comparison)
    /// Holds if it does for any one of the person's devices.
    case device(Fact, Comparison)
    case tag(String)
    case topic(TopicRule)
    case event(EventRule)
    case message(MessageRule)

    static let nobody = Rule.any([])

    /// A condition on the row `p` of `people`, which is never null.
    func condition(at now: Timestamp) -> SQL {
        switch self {
        case .all(let rules): Self.joining(rules, " AND ", at: now) ?? "TRUE"
        case .any(let rules): Self.joining(rules, " OR ", at: now) ?? "FALSE"
        case .not(let rule): "NOT \(sql: rule.condition(at: now))"
        case .attribute(let name, let comparison):
            comparison.condition(on: .member(name, of: "p.attributes", readsText: true), at: now)
        case .person(let fact, let comparison): comparison.condition(on: fact.value, at: now)
        case .device(let fact, let comparison):
            .finds(
                """
                devices d WHERE d.app_id = p.app_id AND d.person_id = p.id
                    AND \(sql: comparison.condition(on: fact.value, at: now))
                """)
        case .tag(let name): .finds("tags WHERE person_id = p.id AND name = \(name)")
        case .topic(let topic): topic.isOn(for: "p.id")
        case .event(let rule): rule.condition(at: now)
        case .message(let rule): rule.condition(at: now)
        }
    }

    /// The cheap ones come first, as they may settle the answer.
    private static func joining(_ rules: [Rule], _ separator: SQL, at now: Timestamp) -> SQL? {
        guard !rules.isEmpty else { return nil }
        let ordered = rules.map { (rule: $0, cost: $0.cost) }.sorted { $0.cost < $1.cost }
        return "(\(sql: .joining(ordered.map { $0.rule.condition(at: now) }, separator)))"
    }

    /// Roughly the reads that it takes for one person.
    private var cost: Int {
        switch self {
        case .all(let rules), .any(let rules): rules.reduce(0) { $0 + $1.cost }
        case .not(let rule): rule.cost
        case .person: 0
        case .attribute: 1
        case .tag, .topic: 2
        case .device: 4
        case .event(let rule): rule.properties.isEmpty ? 3 : 20
        case .message: 10
        }
    }
}

/// How often somebody did something.
struct EventRule: Sendable {
    let name: String
    let properties: [(name: String, comparison: Comparison)]
    let period: Period
    let atLeast: Int64
    let atMost: Int64?

    /// It reads no more events than it takes to know, and from `events_by_name` alone unless it asks for properties.
    func condition(at now: Timestamp) -> SQL {
        let tests = properties.map {
            $0.comparison.condition(on: .member($0.name, of: "e.properties", readsText: false), at: now)
        }
        let events: SQL = """
            events e WHERE e.person_id = p.id AND e.name = \(name)
                AND \(sql: .joining([period.holds("e.at", at: now)] + tests, " AND "))
            """
        var bounds: [SQL] = []
        if atLeast > 0 { bounds.append(.finds(events, beyond: atLeast - 1)) }
        if let atMost { bounds.append("NOT \(sql: .finds(events, beyond: atMost))") }
        return bounds.count == 1 ? bounds[0] : "(\(sql: .joining(bounds, " AND ")))"
    }
}

/// The time in which something must have happened.
struct Period: Sendable {
    static let fields = ["within", "since", "until"]

    private let seconds: Int64?
    private let since: Timestamp?
    private let until: Timestamp?

    init(_ rule: JSONField) throws {
        seconds = try rule["within"].optional?.integer(in: 1...36_500 * 86_400)
        since = try rule["since"].optional?.timestamp()
        until = try rule["until"].optional?.timestamp()
        if let since, let until, until <= since { throw try rule["until"].invalid("must be later than `since`") }
    }

    func holds(_ time: SQL, at now: Timestamp) -> SQL {
        let start = max(seconds.map { now.milliseconds - $0 * 1000 } ?? .min, since?.milliseconds ?? .min)
        guard let until else { return "\(sql: time) >= \(start)" }
        return "\(sql: time) >= \(start) AND \(sql: time) < \(until)"
    }
}

extension SQL {
    /// Whether a table and its `WHERE` give more than `beyond` rows.
    ///
    /// Not `EXISTS`, which PostgreSQL may answer for everybody at once, however few people are asked about.
    static func finds(_ rows: SQL, beyond: Int64 = 0) -> SQL {
        let offset: SQL = beyond > 0 ? " OFFSET \(beyond)" : ""
        return "(SELECT 1 FROM \(sql: rows) LIMIT 1\(sql: offset)) IS NOT NULL"
    }
}
