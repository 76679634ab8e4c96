import BeckonWire
import Foundation

extension String {
    /// `First Name`, `firstName` and `FIRST-NAME` all become `first_name`.
    var snakeCased: String {
        var words = [""]
        var previous: Character = " "
        for character in precomposedStringWithCanonicalMapping {
            let isWordy = character.isLetter || character.isNumber
            if !isWordy || (character.isUppercase && previous.isLowercase) { words.append("") }
            if isWordy { words[words.count - 1] += character.lowercased() }
            previous = character
        }
        return words.filter { !$0.isEmpty }.joined(separator: "_")
    }

    /// What `Person ID`, `person_id` and `PERSONID` have in common.
    var squashed: String { lowercased().filter { $0.isLetter || $0.isNumber } }

    /// Without white space at its ends, nor a byte order mark or the nulls that pad a fixed width.
    var trimmed: String {
        guard let first = utf8.first, let last = utf8.last,
            !((0x21..<0x80).contains(first) && (0x21..<0x80).contains(last))
        else { return self }
        return trimmingCharacters(in: Self.invisible)
    }

    private static let invisible = CharacterSet.whitespacesAndNewlines.union(
        CharacterSet(charactersIn: "\u{FEFF}\u{200B}\0"))

    /// Old apps logged tokens as `<ab12cd34 …>`, and some vendors store them that way.
    var asAPNsToken: String? {
        let isPlain = utf8.withContiguousStorageIfAvailable { $0.allSatisfy { $0 &- 0x30 < 10 || $0 &- 0x61 < 6 } }
        // The usual length needs no second look.
        if isPlain == true { return utf8.count == 64 || DeviceState.isToken(self) ? self : nil }
        var digits = Array(utf8)
        if digits.contains(where: { $0 < 0x30 || $0 >= 0x80 }) { digits = Array(filter { !$0.isWhitespace }.utf8) }
        if digits.first == UInt8(ascii: "<"), digits.last == UInt8(ascii: ">") {
            digits = Array(digits.dropFirst().dropLast())
        }
        for index in digits.indices where digits[index].isASCIILetter { digits[index] |= 0x20 }
        let token = String(decoding: digits, as: UTF8.self)
        return DeviceState.isToken(token) ? token : nil
    }

    /// The truth value that it spells, in the words of exports and of spreadsheets in common languages.
    var truth: Bool? { Self.truths[self] ?? Self.truths[squashed].flatMap { first == "-" ? nil : $0 } }

    private static let truths = Dictionary(
        uniqueKeysWithValues: "true t yes y 1 on subscribed optedin wahr vrai verdadero vero waar ja oui".split(
            separator: " "
        )
        .map { (String($0), true) }
            + "false f no n 0 off unsubscribed optedout falsch faux falso onwaar nein non".split(separator: " ")
            .map { (String($0), false) })

    /// Whether it is how a database or a spreadsheet writes that there is no value.
    var standsForNothing: Bool { utf8.count <= 9 && Self.nothings.contains(self) }

    private static let nothings: Set = [
        "NULL", "null", "(null)", "\\N", "#N/A", "N/A", "n/a", "None", "NaN", "undefined",
    ]

    /// Whether it looks like `1.23457E+15`, as a spreadsheet saves a long number once it has dropped its last digits.
    var isRoundedNumber: Bool {
        utf8.count <= 24 && utf8.contains(UInt8(ascii: "+")) && wholeMatch(of: /\d([.,]\d+)?[Ee]\+\d\d/) != nil
    }

    static let roundedNumberProblem =
        "has lost digits in a spreadsheet. Open the original again, with the column as text"
}

extension JSONValue {
    /// A single value as text; `nil` for an object, or for a list of several.
    var plainText: String? {
        switch self {
        case .string(let text): text
        case .bool, .integer, .double: description
        case .array(let elements) where elements.count == 1: elements[0].plainText
        case .null, .array, .object: nil
        }
    }

    /// The list or object that a cell holds as text, or else this value.
    var unpacked: JSONValue {
        guard let text = string, let first = text.utf8.first, "[{".utf8.contains(first) else { return self }
        return (try? JSONValue(parsing: text.utf8)) ?? self
    }

    /// The items of a list, or of a text that has commas, semicolons or bars between them.
    var items: [JSONValue] {
        let value = unpacked
        guard let text = value.string else { return value.array ?? [value] }
        return text.split { ",;|".contains($0) }.map { String($0).trimmed }.filter { !$0.isEmpty }.map(JSONValue.string)
    }
}
