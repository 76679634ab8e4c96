import BeckonWire
import Foundation

/// A date, perhaps with a time, as people and their spreadsheets write it.
///
/// Foundation's formatters take one pattern each, guess when they are lenient, and are too slow for a million cells.
struct DateSpelling {
    /// What its digits say about a column's order of day and month.
    enum Order { case stated, dayFirst, monthFirst, either }

    private(set) var order = Order.stated
    /// Written with full stops, which nobody does with the month first.
    private(set) var isDotted = false
    private(set) var hasShortYear = false
    private var year = 0
    /// The day and the month if the order is stated, and else the two numbers as they stand.
    private var numbers = (first: 0, second: 0)
    /// As RFC 3339 has it, from the hour to the offset.
    private var time: String?

    private static let months = "january february march april may june july august september october november december"
        .split(separator: " ")
    private static let weekdays = "monday tuesday wednesday thursday friday saturday sunday".split(separator: " ")

    /// Seconds or milliseconds since 1970, from 1973 on.
    init?(epoch text: String) {
        guard let number = Double(text), (1e8..<1e13).contains(number) else { return nil }
        self.init(Timestamp(milliseconds: Int64(number < 1e11 ? number * 1000 : number)).description)
    }

    /// Days since the end of 1899, as a spreadsheet saves a date that has lost its format. From 1927 to 2064.
    init?(serial text: String) {
        guard let days = Double(text.replacing(",", with: ".")), (10_000..<60_000).contains(days) else { return nil }
        let seconds = Int64(((days - 25_569) * 86_400).rounded())
        self.init(String(Timestamp(milliseconds: seconds * 1000).description.dropLast()))
    }

    init?(_ text: String) {
        guard (6...48).contains(text.utf8.count), text.utf8.contains(where: \.isASCIIDigit) else { return nil }
        var bytes = text.unicodeScalars.map { $0.isASCII ? UInt8($0.value) : $0.properties.isWhitespace ? 0x20 : 0xFF }[
            ...]
        if let colon = bytes.firstIndex(of: UInt8(ascii: ":")) {
            let hour = bytes[..<colon].lastIndex { !$0.isASCIIDigit }.map { $0 + 1 } ?? 0
            guard let time = Self.time(bytes[hour...]) else { return nil }
            self.time = time.isEmpty ? nil : time
            bytes = bytes[..<hour]
            if bytes.last == UInt8(ascii: "T") { bytes.removeLast() }
        }
        var words = bytes.split { " -/.,".utf8.contains($0) }.map { String(decoding: $0, as: UTF8.self).lowercased() }
        if words.count > 3 {
            words.removeAll { $0 == "at" || $0 == "of" || Self.index(of: $0, in: Self.weekdays) != nil }
        }
        guard words.count == 3 else { return nil }
        let named = words.firstIndex { Self.index(of: $0, in: Self.months) != nil }
        let month = named.flatMap { Self.index(of: words.remove(at: $0), in: Self.months) }
        if month != nil {
            words = words.map { ["st", "nd", "rd", "th"].contains($0.suffix(2)) ? String($0.dropLast(2)) : $0 }
        }
        guard words.allSatisfy({ $0.utf8.allSatisfy(\.isASCIIDigit) }) else { return nil }

        let isYearFirst = words[0].utf8.count == 4
        let yearDigits = isYearFirst ? words.removeFirst() : words.removeLast()
        let rest = words.compactMap { $0.utf8.count <= 2 ? Int($0) : nil }
        guard rest.count == words.count, let year = Int(yearDigits) else { return nil }
        hasShortYear = yearDigits.utf8.count == 2
        guard hasShortYear || (1800...2200).contains(year) || year == 9999 else { return nil }
        self.year = year
        if let month {
            numbers = (rest[0], month)
            return
        }
        // Three numbers with spaces between them are as likely a phone number.
        guard bytes.count(where: "-/.".utf8.contains) >= 2 else { return nil }
        isDotted = bytes.contains(UInt8(ascii: "."))
        numbers = isYearFirst ? (rest[1], rest[0]) : (rest[0], rest[1])
        guard !isYearFirst, rest[0] != rest[1] else { return }
        order = rest[0] > 12 ? .dayFirst : rest[1] > 12 ? .monthFirst : .either
    }

    /// `2026-03-05` or RFC 3339 in UTC; `nil` if there is no such day. A short year is at most ten years after `thisYear`.
    func canonical(dayFirst: Bool, thisYear: Int = 0) -> String? {
        let (day, month) = order == .stated || dayFirst ? numbers : (numbers.second, numbers.first)
        let year = hasShortYear ? thisYear + 10 - (thisYear + 10 - self.year) % 100 : self.year
        let date = "\(year)-\(Self.padded(month))-\(Self.padded(day))"
        guard let instant = Timestamp(rfc3339: "\(date)T\(time ?? "00:00:00Z")") else { return nil }
        guard let time else { return date }
        return time.utf8.last == UInt8(ascii: "Z")
            ? "\(date)T\(time)" : instant.description.replacing(".000Z", with: "Z")
    }

    /// Empty for a midnight without a zone, which is how spreadsheets write a day. Any other time without one is UTC.
    private static func time(_ text: ArraySlice<UInt8>) -> String? {
        var rest = text.filter { $0 != UInt8(ascii: " ") }.map { $0.isASCIILetter ? $0 | 0x20 : $0 }[...]
        func take(_ word: String) -> Bool {
            guard rest.starts(with: word.utf8) else { return false }
            rest.removeFirst(word.utf8.count)
            return true
        }
        func digits(atMost count: Int = 2) -> String {
            let digits = rest.prefix(count).prefix(while: \.isASCIIDigit)
            rest.removeFirst(digits.count)
            return String(decoding: digits, as: UTF8.self)
        }
        guard var hour = Int(digits()), take(":"), let minute = Int(digits()),
            let second = take(":") ? Int(digits()) : 0
        else { return nil }
        var fraction = take(".") || take(",") ? digits(atMost: 9) : ""
        while fraction.last == "0" { fraction.removeLast() }
        if take("am") { hour %= 12 } else if take("pm") { hour = hour % 12 + 12 }
        var zone = take("z") || take("utc") || take("gmt") ? "Z" : nil
        if let sign = ["+", "-"].first(where: take) {
            guard let hours = Int(digits()) else { return nil }
            _ = take(":")
            let minutes = Int(digits()) ?? 0
            zone = hours + minutes == 0 ? "Z" : "\(sign)\(padded(hours)):\(padded(minutes))"
        }
        guard rest.isEmpty else { return nil }
        if zone == nil, hour + minute + second == 0, fraction.isEmpty { return "" }
        return
            "\(padded(hour)):\(padded(minute)):\(padded(second))\(fraction.isEmpty ? "" : "." + fraction)\(zone ?? "Z")"
    }

    /// From 1, of the name that begins with these three letters or more.
    private static func index(of word: String, in names: [Substring]) -> Int? {
        guard word.utf8.count >= 3, word.utf8.first?.isASCIILetter == true else { return nil }
        return names.firstIndex { $0.utf8.starts(with: word.utf8) }.map { $0 + 1 }
    }

    private static func padded(_ number: Int) -> String { number < 10 ? "0\(number)" : "\(number)" }
}
