import BeckonDatabase
import BeckonWire
import Foundation

/// What an attribute's values must be, once an app has declared it.
enum AttributeType: String, CaseIterable, SQLConvertible, JSONRepresentable {
    case string, number, bool, date, list

    /// Reads on from "must be".
    var expectation: String {
        switch self {
        case .string: "text"
        case .number: "a number, such as 12 or 4.5"
        case .bool: "true or false"
        case .date: "a date such as 2026-03-05, or a time such as 2026-03-05T15:04:05Z"
        case .list: "a list of texts, numbers or truth values"
        }
    }

    /// The value as it is stored; `nil` if it is not of this type.
    func stored(_ value: JSONValue) -> JSONValue? {
        switch (self, value) {
        case (.string, .string), (.number, .integer), (.number, .double), (.bool, .bool): value
        case (.date, .string(let text)): Self.date(text)
        case (.list, .array(let items)) where items.allSatisfy({ $0 != .null && $0.array == nil && $0.object == nil }):
            value
        default: nil
        }
    }

    /// What a spreadsheet's cell means; `nil` if it is not of this type, or could be read in two ways.
    func value(fromText cell: String) -> JSONValue? {
        guard self != .string else { return .string(cell) }
        let text = cell.trimmingCharacters(in: .whitespaces)
        switch self {
        case .string: return .string(cell)
        case .number:
            // `Double` alone would take "nan" and "0x1p3".
            guard text.utf8.allSatisfy("0123456789+-.eE".utf8.contains) else { return nil }
            return Int64(text).map(JSONValue.integer) ?? Double(text).flatMap { $0.isFinite ? .double($0) : nil }
        case .bool: return Self.truths[text.lowercased()].map(JSONValue.bool)
        case .date:
            // A time without a zone is taken as UTC.
            return Self.date(text) ?? Self.date(text + "Z") ?? Self.date(text + ":00Z")
        case .list:
            if text.hasPrefix("[") { return (try? JSONValue(parsing: text.utf8)).flatMap(stored) }
            let separator: Character = ["|", ";"].first(where: text.contains) ?? ","
            let items = text.split(separator: separator).map { $0.trimmingCharacters(in: .whitespaces) }
            return items.filter { !$0.isEmpty }.json
        }
    }

    private static let truths = [
        "true": true, "t": true, "yes": true, "y": true, "1": true,
        "false": false, "f": false, "no": false, "n": false, "0": false,
    ]

    /// A day stays a day, and an instant is put in UTC, so that dates are in the order of their texts.
    private static func date(_ text: String) -> JSONValue? {
        if text.utf8.count == 10, Timestamp(rfc3339: text + "T00:00:00Z") != nil { return .string(text) }
        return Timestamp(rfc3339: text)?.json
    }
}
