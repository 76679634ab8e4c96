import BeckonWire

/// Reads a column's cells as one attribute's values, learning from the file's first rows how it spells dates and numbers.
struct AttributeColumn {
    /// What holds for the whole file.
    struct Conventions {
        let options: ImportOptions
        let rules: AttributeRules
        let usesSemicolons: Bool
        let thisYear: Int
        /// Whether the day comes first, in every date that shows it.
        var dayFirst: Set<Bool> = []
    }

    /// A cell that can be read in two ways. It stops the import, as guessing would spoil many rows without a sign.
    struct Ambiguity: Error {
        let advice: String
    }

    let name: String
    private let type: AttributeType?
    private let mayHoldDates: Bool
    private let isNamedAsDate: Bool
    private(set) var samples = 0
    private var dates = 0
    private(set) var dayFirst: Set<Bool> = []
    private var decimalMarks: Set<ImportOptions.DecimalMark> = []

    /// Ids, codes and versions can look like dates.
    private static let neverDates: Set<Substring> = ["id", "code", "number", "no", "ref", "sku", "version", "phone"]

    /// `points_to_date` is no date, so a name with `to` does not count.
    private static let dateWords: Set<Substring> = ["date", "at", "birthday", "birthdate", "dob", "seen", "joined"]

    init(_ name: String, _ conventions: Conventions) {
        self.name = name
        type = conventions.rules.type(of: name)
        let words = name.snakeCased.split(separator: "_")
        isNamedAsDate = !Self.dateWords.isDisjoint(with: words) && !words.contains("to")
        mayHoldDates =
            type == nil && conventions.options.dates != .text
            && !Self.neverDates.contains(words.last ?? "")
    }

    var holdsDates: Bool { type == .date || (mayHoldDates && 2 * dates > samples) }

    mutating func sample(_ text: String) {
        guard !text.standsForNothing else { return }
        samples += 1
        if type == .number, let mark = NumberSpelling(text).mark { decimalMarks.insert(mark) }
        guard type == .date || mayHoldDates, let date = date(in: text) else { return }
        dates += 1
        if date.order == .dayFirst || date.order == .monthFirst { dayFirst.insert(date.order == .dayFirst) }
    }

    /// `nil` if the cell changes nothing.
    func read(_ value: JSONValue, _ conventions: Conventions) throws -> JSONValue? {
        guard let type else {
            guard holdsDates, let text = value.string else { return value }
            return try .string(canonicalDate(text, conventions) ?? text)
        }
        guard value.array == nil, var text = value.plainText else {
            return try conventions.rules.checked([name: value], fromDevice: false)[name]
        }
        if text.standsForNothing, type != .string { return nil }
        switch type {
        case .date: text = try canonicalDate(text, conventions) ?? text
        case .number where value.string != nil: text = try canonicalNumber(text, conventions) ?? text
        case .bool: text = text.truth?.description ?? text
        case .string where name == AttributeRules.phoneNumber && text.isRoundedNumber:
            throw FieldError(name, String.roundedNumberProblem)
        default: break
        }
        let typed = try conventions.rules.value(fromText: text, named: name)
        return typed.integer.map(JSONValue.integer) ?? typed
    }

    private func date(in text: String) -> DateSpelling? {
        guard let date = DateSpelling(text) else {
            let serial = type == .date || isNamedAsDate ? DateSpelling(serial: text) : nil
            return serial ?? (type == .date ? Self.bareDate(text) : nil)
        }
        // Too many other things look like 1.2.24 or 10-11-12.
        let isDoubtful =
            date.hasShortYear && (date.isDotted ? text.utf8.count < 8 : !text.contains { $0 == "/" || $0.isLetter })
        let exists = date.canonical(dayFirst: date.order != .monthFirst, thisYear: 2000) != nil
        return exists && (type == .date || !isDoubtful) ? date : nil
    }

    /// Digits alone are a date only where one is declared: `20260305`, or a time since 1970.
    private static func bareDate(_ text: String) -> DateSpelling? {
        guard text.utf8.count == 8 else { return DateSpelling(epoch: text) }
        return DateSpelling("\(text.prefix(4))-\(text.dropFirst(4).prefix(2))-\(text.suffix(2))")
    }

    /// `nil` if the text is to stay as it is.
    private func canonicalDate(_ text: String, _ conventions: Conventions) throws -> String? {
        let shape = text.utf8.lazy.map { $0.isASCIIDigit ? UInt8(ascii: "0") : $0 }
        if shape.elementsEqual("0000-00-00".utf8) { return nil }
        if text.utf8.last == UInt8(ascii: "Z"), text.utf8.contains(UInt8(ascii: "T")), Timestamp(rfc3339: text) != nil {
            return nil
        }
        guard let date = date(in: text) else { return nil }
        let told = conventions.options.dates.flatMap { $0 == .text ? nil : $0 == .dayFirst }
        let cure = "Set `dates` to day_first or month_first\(type == nil ? ", or to text to keep it as it is" : "")"
        if date.hasShortYear, told == nil { throw Ambiguity(advice: "has a year of two digits. \(cure)") }
        let shown = dayFirst.isEmpty ? conventions.dayFirst : dayFirst
        var isDayFirst = told ?? (shown.count == 1 ? shown.first : nil)
        if told == nil, date.isDotted, dayFirst != [false] { isDayFirst = true }
        if isDayFirst == nil, date.order == .either {
            throw Ambiguity(advice: "could have the day or the month first. \(cure)")
        }
        let canonical = date.canonical(
            dayFirst: isDayFirst ?? (date.order == .dayFirst), thisYear: conventions.thisYear)
        guard let canonical else {
            throw FieldError(name, "must be a date with the \(isDayFirst == false ? "month" : "day") first")
        }
        return canonical
    }

    private func canonicalNumber(_ text: String, _ conventions: Conventions) throws -> String? {
        guard Int64(text) == nil else { return nil }
        let number = NumberSpelling(text)
        if let mark = conventions.options.decimalMark {
            guard let canonical = number.canonical(mark) else {
                throw FieldError(name, "must be a number with a decimal \(mark.rawValue)")
            }
            return canonical
        }
        let (point, comma) = (number.canonical(.point), number.canonical(.comma))
        guard let point, let comma, point != comma else { return point ?? comma }
        if decimalMarks.count == 1 { return decimalMarks == [.point] ? point : comma }
        if decimalMarks.isEmpty, !conventions.usesSemicolons, !text.contains(",") { return point }
        throw Ambiguity(advice: "could be \(point) or \(comma). Set `decimal` to point or comma")
    }
}
