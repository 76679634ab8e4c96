import BeckonDatabase
import BeckonWire

extension Comparison {
    /// Never null: a value that is missing meets only `not_set` and `not_equal`.
    func condition(on value: ComparedValue, at now: Timestamp) -> SQL {
        let test: SQL =
            switch kind {
            case .set, .notSet: value.isSet
            case .equal, .notEqual: isEqual(value, at: now)
            case .oneOf: value.isAmong(operands)
            case .contains: value.contains(operands[0])
            case .greater, .greaterOrEqual, .less, .lessOrEqual: isInOrder(value, at: now)
            }
        return kind == .notSet || kind == .notEqual ? "(\(sql: test)) IS NOT TRUE" : "(\(sql: test)) IS TRUE"
    }

    private func isEqual(_ value: ComparedValue, at now: Timestamp) -> SQL {
        guard let span = operands[0].span(at: now), let time = value.time else { return value.isAmong(operands) }
        return "\(sql: time) BETWEEN \(span.lowerBound) AND \(span.upperBound - 1)"
    }

    private func isInOrder(_ value: ComparedValue, at now: Timestamp) -> SQL {
        let (operand, symbol) = (operands[0], kind.symbol ?? "=")
        if case .version(let text) = value {
            return "\(sql: .version(in: text)) \(sql: symbol) \(operand.text.flatMap(Spelling.version))"
        }
        if let span = operand.span(at: now), let time = value.time {
            let edge = kind == .greater || kind == .lessOrEqual ? span.upperBound - 1 : span.lowerBound
            return "\(sql: time) \(sql: symbol) \(edge)"
        }
        return "\(sql: .number(in: value.spelling)) \(sql: symbol) \(operand.number)"
    }
}

extension Comparison.Kind {
    /// Of those that put values in order.
    var symbol: SQL? {
        switch self {
        case .greater: ">"
        case .greaterOrEqual: ">="
        case .less: "<"
        case .lessOrEqual: "<="
        default: nil
        }
    }
}

extension ComparedValue {
    fileprivate var isSet: SQL {
        if case .json(let json, _) = self { "\(sql: json) <> 'null'" } else { "\(sql: spelling) IS NOT NULL" }
    }

    /// Where to look for a number.
    fileprivate var spelling: SQL {
        switch self {
        case .json(let json, readsText: true): Self.unquoted(json)
        case .json(let sql, _), .text(let sql), .language(let sql), .version(let sql), .time(let sql): sql
        }
    }

    fileprivate var time: SQL? {
        switch self {
        case .json(let json, _): .time(in: Self.unquoted(json))
        case .time(let milliseconds): milliseconds
        default: nil
        }
    }

    fileprivate func isAmong(_ operands: [Comparison.Operand]) -> SQL {
        let texts = operands.compactMap(\.text)
        switch self {
        case .text(let text), .time(let text): return Self.matching(text, texts)
        case .version(let text): return Self.matching(.version(in: text), texts.compactMap(Spelling.version))
        case .language(let tag):
            // Each choice with a hyphen after it, tried against the start of the tag with a hyphen after it.
            let starts = texts.map { $0.lowercased().replacing("_", with: "-") + "-" }
            let tests = Dictionary(grouping: starts, by: \.count).sorted { $0.key < $1.key }.map { length, starts in
                Self.matching(
                    "substr(REPLACE(LOWER(\(sql: tag)), '_', '-') || '-', 1, CAST(\(length) AS INTEGER))", starts)
            }
            return .joining(tests, " OR ")
        case .json(let json, let readsText):
            // Stored JSON has one spelling for each string, so the texts can be compared as they are.
            var (spellings, numbers) = ([String](), [Double]())
            for operand in operands {
                switch operand {
                case .text(let text): spellings.append(text.json.description)
                case .bool(let value): spellings += ["\(value)"] + (readsText ? ["\"\(value)\""] : [])
                case .longInteger(let value): spellings += ["\(value)"] + (readsText ? ["\"\(value)\""] : [])
                case .number(let value): numbers.append(value)
                case .daysFromNow, .hoursFromNow: break
                }
            }
            var tests = spellings.isEmpty ? [] : [Self.matching(json, spellings)]
            if !numbers.isEmpty { tests.append(Self.matching(.number(in: spelling), numbers)) }
            return .joining(tests, " OR ")
        }
    }

    /// A part of a text, ignoring case, or an element of an array.
    fileprivate func contains(_ operand: Comparison.Operand) -> SQL {
        guard case .json(let json, let readsText) = self else { return .text(spelling, contains: operand.text ?? "") }
        let inArray = SQL.anyElement(of: json) { ComparedValue.json($0, readsText: readsText).isAmong([operand]) }
        let inText = operand.text.map { SQL.text(.content(ofString: json), contains: $0) } ?? "FALSE"
        return "CASE substr(\(sql: json), 1, 1) WHEN '[' THEN \(sql: inArray) WHEN '\"' THEN \(sql: inText) END"
    }

    private static func unquoted(_ json: SQL) -> SQL { "TRIM(\(sql: json), '\"')" }

    private static func matching(_ value: SQL, _ choices: [some SQLBindable]) -> SQL {
        choices.count == 1 ? "\(sql: value) = \(choices[0])" : "\(sql: value) \(in: choices)"
    }
}
