import BeckonDatabase
import BeckonWire

/// The `is` and `value` of a condition.
struct Comparison: Sendable {
    typealias Kind = PropertyCondition.Comparison

    enum Operand: Sendable {
        case bool(Bool)
        case number(Double)
        /// Too large for a `Double` to tell from its neighbours.
        case longInteger(Int64)
        case text(String)
        /// The whole day, in UTC.
        case daysFromNow(Int64)
        case hoursFromNow(Int64)
    }

    static let maximumChoices = 1_000
    fileprivate static let maximumTextBytes = 1_024

    let kind: Kind
    /// None for `set` and `not_set`, and more than one only for `one_of`.
    let operands: [Operand]

    /// Reads a comparison with a free-form value or, if it is given, with `fact`.
    init(_ condition: JSONField, with fact: Fact? = nil) throws {
        let (kind, value) = try (condition["is"].choice(Kind.self), condition["value"])
        let allowed = Self.kinds(for: fact)
        guard allowed.contains(kind) else {
            throw try condition["is"].invalid("must be one of \(allowed.map(\.rawValue).joined(separator: ", "))")
        }
        let fields: [JSONField]
        switch kind {
        case .set, .notSet:
            guard value.optional == nil else { throw value.invalid("must be left out with \(kind.rawValue)") }
            fields = []
        case .oneOf:
            fields = try value.elements(maximum: Self.maximumChoices)
            guard !fields.isEmpty else { throw value.invalid("must not be empty") }
        default: fields = [value]
        }
        self.kind = kind
        operands = try fields.map { field in
            let operand = try Operand(field)
            if let need = Self.need(unmetBy: operand, in: kind, with: fact) { throw field.invalid("must be \(need)") }
            return operand
        }
    }

    private static func kinds(for fact: Fact?) -> [Kind] {
        let plain: [Kind] = [.equal, .notEqual, .oneOf, .set, .notSet]
        let ordered: [Kind] = [.greater, .greaterOrEqual, .less, .lessOrEqual]
        return switch fact?.value {
        case nil, .json: Kind.allCases
        case .text where fact?.choices == nil: plain + [.contains]
        case .text, .language: plain
        case .version: plain + ordered
        case .time: [.equal, .notEqual] + ordered
        }
    }

    private static func need(unmetBy operand: Operand, in kind: Kind, with fact: Fact?) -> String? {
        let isDate = operand.span(at: Timestamp(milliseconds: 0)) != nil
        let date = #"a date, such as "2026-03-05", "2026-03-05T15:04:05Z" or {"days_from_now": -30}"#
        if kind == .contains, operand.text == "" { return "a string that is not empty" }
        switch fact?.value {
        case nil, .json:
            if kind.symbol != nil { return operand.number != nil || isDate ? nil : "a number or \(date)" }
            let isRelative = isDate && operand.text == nil
            return isRelative && [.oneOf, .contains].contains(kind) ? "a string, a number, true or false" : nil
        case .time: return isDate ? nil : date
        case .version: return operand.text.flatMap(Spelling.version) != nil ? nil : #"a version, such as "2.10""#
        case .language:
            let isTag = operand.text.flatMap { LanguageTag($0) } != nil
            return isTag ? nil : #"a language tag, such as "de" or "pt-BR""#
        case .text:
            guard let choices = fact?.choices else { return operand.text != nil ? nil : "a string" }
            return operand.text.map(choices.contains) == true ? nil : "one of \(choices.joined(separator: ", "))"
        }
    }
}

extension Comparison.Operand {
    fileprivate init(_ field: JSONField) throws {
        switch field.value {
        case .bool(let value): self = .bool(value)
        case .integer(let value): self = value.magnitude < 1 << 53 ? .number(Double(value)) : .longInteger(value)
        case .double(let value): self = .number(value)
        case .string(""): self = .text("")
        case .string: self = try .text(field.string(maximumBytes: Comparison.maximumTextBytes))
        case .object(let members):
            try field.allow(only: ["days_from_now", "hours_from_now"])
            guard members.count == 1 else { throw field.invalid("must have `days_from_now` or `hours_from_now`") }
            if let hours = try field["hours_from_now"].optional {
                self = try .hoursFromNow(hours.integer(in: -1_000_000...1_000_000))
            } else {
                self = try .daysFromNow(field["days_from_now"].integer(in: -100_000...100_000))
            }
        case .null: throw field.invalid("is required")
        case .array: throw field.invalid("can be an array only with one_of")
        }
    }

    var text: String? {
        if case .text(let text) = self { text } else { nil }
    }

    var number: Double? {
        switch self {
        case .number(let value): value
        case .longInteger(let value): Double(value)
        default: nil
        }
    }

    /// The milliseconds that it stands for, if it is a date: a whole day, or one instant.
    func span(at now: Timestamp) -> Range<Int64>? {
        let day: Int64 = 86_400_000
        func span(from start: Int64, _ length: Int64) -> Range<Int64> { start..<start + length }
        return switch self {
        case .text(let text): Spelling.time(text).map { span(from: $0.milliseconds, text.utf8.count == 10 ? day : 1) }
        case .daysFromNow(let days): span(from: (now.day + days) * day, day)
        case .hoursFromNow(let hours): span(from: now.milliseconds + hours * 3_600_000, 1)
        default: nil
        }
    }
}
