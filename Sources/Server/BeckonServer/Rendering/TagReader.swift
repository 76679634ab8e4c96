import BeckonWire

/// Reads a template from after `{{` to after `}}`.
struct TagReader {
    var rest: Substring.UnicodeScalarView
    let field: JSONField
    let values: TemplateValues
    private(set) var format: ValueFormat?

    mutating func read() throws -> Template.Part {
        if let text = quoted() {
            guard take("}}") else { throw unclosed }
            return .literal(text)
        }
        var placeholder = Template.Placeholder(name: word())
        let segments = placeholder.name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
        guard segments.allSatisfy(\.isAttributeName), segments.count == 1 || TemplateValues.lends(placeholder.name)
        else {
            throw field.invalid(
                "has a {{ without an attribute's name, data.NAME or event.NAME after it; for the braces themselves "
                    + "write {{ \"{{\" }}")
        }
        while take("|") { try readFilter(of: &placeholder) }
        guard take("}}") else { throw unclosed }
        guard format == nil || segments.count > 1 else {
            throw field.invalid("formats `\(placeholder.name)`, but only data.NAME and event.NAME can be formatted")
        }
        return .placeholder(placeholder)
    }

    private mutating func readFilter(of placeholder: inout Template.Placeholder) throws {
        switch word() {
        case "url_encode": placeholder.isURLEncoded = true
        case "default":
            guard take(":"), let text = quoted() else {
                throw field.invalid("must give its default in straight quotes, as in {{ name | default: \"there\" }}")
            }
            placeholder.fallback = text
        case "number": format = try .number(decimals: take(":") ? decimals() : nil)
        case "currency": format = try .currency(code: currencyCode())
        case "date": format = .date
        case "time": format = .time
        case let other:
            throw field.invalid(
                "uses the filter \"\(other.abbreviated)\"; the filters are default, url_encode, number, currency, date "
                    + "and time")
        }
    }

    private mutating func decimals() throws -> Int {
        guard let decimals = Int(word()), (0...10).contains(decimals) else {
            throw field.invalid("must give `number` from 0 to 10 decimals, as in {{ event.total | number: 2 }}")
        }
        return decimals
    }

    /// `nil` if it is to come from a value that is missing.
    private mutating func currencyCode() throws -> String? {
        if take(":") {
            if let code = quoted() {
                if code.isCurrencyCode { return code }
            } else if case let name = word(), TemplateValues.lends(name) {
                return values[name].string
            }
        }
        throw field.invalid("must name the currency, as in `currency: \"EUR\"` or `currency: event.currency`")
    }

    private var unclosed: FieldError {
        field.invalid("has a {{ that is not closed by }} after one name and its filters")
    }

    private mutating func take(_ symbol: String) -> Bool {
        rest = rest.drop(while: \.properties.isWhitespace)
        guard rest.starts(with: symbol.unicodeScalars) else { return false }
        rest = rest.dropFirst(symbol.unicodeScalars.count)
        return true
    }

    private mutating func word() -> String {
        rest = rest.drop(while: \.properties.isWhitespace)
        let word = rest.prefix { !$0.properties.isWhitespace && !"|:{}".unicodeScalars.contains($0) }
        rest = rest[word.endIndex...]
        return String(word)
    }

    private mutating func quoted() -> String? {
        rest = rest.drop(while: \.properties.isWhitespace)
        guard let quote = rest.first, quote == "\"" || quote == "'", let end = rest.dropFirst().firstIndex(of: quote)
        else { return nil }
        defer { rest = rest[end...].dropFirst() }
        return String(rest[..<end].dropFirst())
    }
}
