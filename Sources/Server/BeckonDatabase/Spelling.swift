import BeckonWire

/// Reads values out of text for SQLite, by the rules that `Dialect+Values.swift` gives PostgreSQL.
package enum Spelling {
    static let versionParts = 4
    static let versionDigits = 10
    private static let longest = 40

    /// Decimal digits, with any minus, fraction and exponent of two digits.
    static func number(_ text: UnsafeRawBufferPointer) -> Double? {
        var rest = text[...]
        func take(_ choices: Unicode.Scalar...) -> Bool {
            guard let first = rest.first, choices.contains(Unicode.Scalar(first)) else { return false }
            rest.removeFirst()
            return true
        }
        func takeDigits(atMost limit: Int = longest) -> Bool {
            let count = rest.prefix(limit).prefix(while: \.isASCIIDigit).count
            rest.removeFirst(count)
            return count > 0
        }
        _ = take("-")
        guard text.count <= longest, takeDigits() else { return nil }
        if take("."), !takeDigits() { return nil }
        if take("e", "E") {
            _ = take("+", "-")
            guard takeDigits(atMost: 2) else { return nil }
        }
        guard rest.isEmpty else { return nil }
        let spelling = String(decoding: text, as: UTF8.self)
        return Int64(spelling).map(Double.init) ?? Double(spelling)
    }

    /// `YYYY-MM-DD`, or RFC 3339, from the year 1000. Without an offset it is in UTC.
    package static func time(_ text: String) -> Timestamp? {
        guard (10...longest).contains(text.utf8.count), !text.hasPrefix("0") else { return nil }
        if text.utf8.count == 10 { return Timestamp(rfc3339: text + "T00:00:00Z") }
        return Timestamp(rfc3339: text) ?? Timestamp(rfc3339: text + "Z")
    }

    /// Digits that sort as the versions do. Missing parts are zero, and whatever follows the numbers is passed over.
    package static func version(_ text: String) -> String? {
        guard text.utf8.first?.isASCIIDigit == true else { return nil }
        let dot = UInt8(ascii: ".")
        let parts = text.utf8.prefix { $0.isASCIIDigit || $0 == dot }
            .split(separator: dot, omittingEmptySubsequences: false)
        var key = [UInt8](repeating: UInt8(ascii: "0"), count: versionParts * versionDigits)
        for (index, part) in parts.prefix(versionParts).enumerated() {
            let (digits, end) = (part.prefix(versionDigits), (index + 1) * versionDigits)
            key.replaceSubrange(end - digits.count..<end, with: digits)
        }
        return String(decoding: key, as: UTF8.self)
    }
}
