import BeckonWire
import Foundation

/// What a message lends to its templates, and how its numbers and dates are written.
struct TemplateValues: Sendable {
    var data: [String: JSONValue] = [:]
    /// The properties of the event that set the message off.
    var event: [String: JSONValue] = [:]
    var locale: LanguageTag?
    var timeZone = TimeZone.gmt

    static func lends(_ name: String) -> Bool { name.hasPrefix("data.") || name.hasPrefix("event.") }

    /// For a name such as `event.basket.total`.
    subscript(name: String) -> JSONValue {
        let path = name.split(separator: ".")
        return path.dropFirst().reduce(.object(path.first == "data" ? data : event)) { $0[String($1)] ?? .null }
    }

    /// The reader's region counts only in a text of their language, so that no month has a foreign name.
    func forText(in language: LanguageTag?) -> TemplateValues {
        var values = self
        if let language, language.language != locale?.language { values.locale = language }
        return values
    }
}

/// A filter that writes a value as a locale does.
enum ValueFormat {
    case number(decimals: Int?)
    case currency(code: String?)
    case date
    case time

    /// `nil` if the value is not of the kind.
    func text(of value: JSONValue, _ values: TemplateValues) -> String? {
        let locale = Locale(identifier: values.locale?.description ?? "en")
        switch self {
        case .number(let decimals):
            let length = decimals.map { $0...$0 } ?? 0...3
            return value.amount?.formatted(.number.precision(.fractionLength(length)).locale(locale))
        case .currency(let code):
            guard let code, code.isCurrencyCode else { return nil }
            return value.amount?.formatted(.currency(code: code.uppercased()).locale(locale))
        case .date, .time:
            let day = value.string.flatMap { Timestamp(rfc3339: $0 + "T00:00:00Z") }
            let instant =
                value.string.flatMap(Timestamp.init(rfc3339:))
                ?? value.double.map { Timestamp(Date(timeIntervalSince1970: $0)) }
            var style = Date.FormatStyle(date: .long, time: .omitted)
            if case .time = self { style = Date.FormatStyle(date: .omitted, time: .shortened) }
            (style.locale, style.calendar) = (locale, Calendar(identifier: .gregorian))
            // A bare date is the same in every zone, and has no time.
            style.timeZone = instant == nil ? .gmt : values.timeZone
            guard case .date = self else { return instant?.date.formatted(style) }
            return (instant ?? day)?.date.formatted(style)
        }
    }
}

extension JSONValue {
    /// A number, or a text that spells one, as prices often are.
    var amount: Double? {
        let spelt = string.flatMap { $0.utf8.allSatisfy("+-.0123456789".utf8.contains) ? Double($0) : nil }
        return (double ?? spelt).flatMap { $0.isFinite ? $0 : nil }
    }
}

extension String {
    var isCurrencyCode: Bool { utf8.count == 3 && utf8.allSatisfy(\.isASCIILetter) }
}
