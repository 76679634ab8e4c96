import BeckonDatabase
import BeckonWire

/// Checks a rule's JSON, and looks up the topics, messages and campaigns that it names.
struct RuleReader {
    /// How many of `all`, `any` and `not` may enclose a condition. SQLite's parser has a stack of fixed size.
    static let maximumDepth = 10
    static let maximumConditions = 200

    private enum Kind: String, CaseIterable {
        case all, any, not, attribute, person, device, tag, topic, event, message, campaign
    }

    private let reader: Reader
    private let app: Int64
    /// A saved rule outlives what it names, which then holds for nobody.
    private let isSaved: Bool
    private let path: String
    private var conditions = 0

    static func read(_ field: JSONField, in app: Int64, isSaved: Bool = false, _ reader: Reader) throws -> Rule {
        var ruleReader = RuleReader(reader: reader, app: app, isSaved: isSaved, path: field.path)
        return try ruleReader.rule(field, depth: 0)
    }

    private init(reader: Reader, app: Int64, isSaved: Bool, path: String) {
        (self.reader, self.app, self.isSaved, self.path) = (reader, app, isSaved, path)
    }

    private mutating func rule(_ field: JSONField, depth: Int) throws -> Rule {
        guard depth <= Self.maximumDepth else {
            throw field.invalid("is inside \(depth) levels of all, any and not; the limit is \(Self.maximumDepth)")
        }
        let members = try field.object()
        guard let kind = Kind.allCases.first(where: { members[$0.rawValue] != nil }) else {
            throw field.invalid("must have one of \(Kind.allCases.map(\.rawValue).joined(separator: ", "))")
        }
        try field.allow(only: [kind.rawValue] + Self.details(of: kind))
        let subject = try field[kind.rawValue]
        if ![.all, .any, .not].contains(kind) || subject.value == [] { try countCondition() }
        switch kind {
        case .all: return try .all(subject.elements().map { try rule($0, depth: depth + 1) })
        case .any: return try .any(subject.elements().map { try rule($0, depth: depth + 1) })
        case .not: return try .not(rule(subject, depth: depth + 1))
        case .attribute:
            let name = try subject.string()
            guard name.isAttributeName else { throw subject.invalid("must be 1 to 64 letters, digits, _ or -") }
            return try .attribute(name, Comparison(field))
        case .person, .device:
            let facts = kind == .person ? Fact.ofPerson : Fact.ofDevice
            guard let fact = try facts[subject.text()] else {
                throw subject.invalid("must be one of \(facts.keys.sorted().joined(separator: ", "))")
            }
            let comparison = try Comparison(field, with: fact)
            return kind == .person ? .person(fact, comparison) : .device(fact, comparison)
        case .tag: return try .tag(Tags.checked(subject))
        case .topic:
            let topic = try reader.topicRule(where: "app_id = \(app) AND name = \(subject.string())")
            return try topic.map(Rule.topic) ?? missing("topic", subject)
        case .event: return try .event(event(field))
        case .message, .campaign:
            let (stage, period) = try (field["was"].choice(MessageRule.Stage.self), Period(field))
            let source = try kind == .message ? message(subject.string()) : campaign(subject.string())
            return try source.map { .message(MessageRule(source: $0, stage: stage, period: period)) }
                ?? missing(kind.rawValue, subject)
        }
    }

    private static func details(of kind: Kind) -> [String] {
        switch kind {
        case .all, .any, .not, .tag, .topic: []
        case .attribute, .person, .device: ["is", "value"]
        case .event: ["where", "at_least", "at_most"] + Period.fields
        case .message, .campaign: ["was"] + Period.fields
        }
    }

    private mutating func event(_ field: JSONField) throws -> EventRule {
        let times: ClosedRange<Int64> = 0...1_000_000
        let atMost = try field["at_most"].optional?.integer(in: times)
        let atLeast = try field["at_least"].optional?.integer(in: times) ?? (atMost == nil ? 1 : 0)
        guard atLeast <= atMost ?? .max else { throw try field["at_most"].invalid("must not be below `at_least`") }
        guard atLeast > 0 || atMost != nil else {
            throw try field["at_least"].invalid("must be above 0, unless there is an `at_most`")
        }
        var properties: [(name: String, comparison: Comparison)] = []
        for condition in try field["where"].optional?.elements(maximum: Trigger.maximumConditions) ?? [] {
            try countCondition()
            try condition.allow(only: ["property", "is", "value"])
            let name = try condition["property"].string()
            guard !name.unicodeScalars.contains(where: { $0 == "\"" || $0 == "\\" }) else {
                throw try condition["property"].invalid("must not hold a quote or a backslash")
            }
            try properties.append((name, Comparison(condition)))
        }
        return try EventRule(
            name: field["event"].string(maximumBytes: DeviceAPI.maximumEventNameBytes), properties: properties,
            period: Period(field), atLeast: atLeast, atMost: atMost)
    }

    private func message(_ publicID: String) throws -> MessageRule.Source? {
        try id(of: publicID, in: "messages").map {
            try .message(publicID, runs: reader.values("SELECT id FROM runs WHERE message_id = \($0)"))
        }
    }

    private func campaign(_ publicID: String) throws -> MessageRule.Source? {
        try id(of: publicID, in: "campaigns").map(MessageRule.Source.campaign)
    }

    private func id(of publicID: String, in table: SQL) throws -> Int64? {
        try reader.value(
            "SELECT id FROM \(sql: table) WHERE public_id = \(publicID) AND app_id = \(app)", as: Int64.self)
    }

    private func missing(_ thing: String, _ field: JSONField) throws -> Rule {
        guard isSaved else { throw field.invalid("names no \(thing) of this app") }
        return .nobody
    }

    private mutating func countCondition() throws {
        conditions += 1
        guard conditions <= Self.maximumConditions else {
            throw FieldError(path, "has more conditions than the limit of \(Self.maximumConditions)")
        }
    }
}
