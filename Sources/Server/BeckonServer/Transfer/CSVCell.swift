import BeckonWire

/// How a cell is written, so that a spreadsheet shows it as text rather than running it, and how it is read back.
enum CSVCell {
    static func row(_ cells: [String?]) -> [UInt8] {
        Array(cells.map { encode($0 ?? "") }.joined(separator: ",").utf8) + "\r\n".utf8
    }

    /// What a cell means: without its padding, its guard, or the `="007"` with which a spreadsheet is told to keep zeros.
    static func text(of cell: String) -> String {
        let text = cell.trimmed
        guard text.utf8.first == UInt8(ascii: "="), let quoted = text.wholeMatch(of: /="([^"]*)"/) else {
            return unguarded(text)
        }
        return String(quoted.1)
    }

    /// Undoes the guard that ``row(_:)`` puts before a formula.
    static func unguarded(_ cell: String) -> String {
        cell.utf8.first == UInt8(ascii: "'") && needsGuard(cell.utf8) ? String(cell.unicodeScalars.dropFirst()) : cell
    }

    private static func encode(_ text: String) -> String {
        let guarded = needsGuard(text.utf8) ? "'" + text : text
        // Spreadsheets in many countries split at semicolons or tabs, which would expose what follows them.
        guard guarded.utf8.contains(where: ",;\t\"\r\n".utf8.contains) else { return guarded }
        return "\"" + guarded.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
    }

    /// A signed number, such as a phone number, is harmless. A text that already looks guarded gets a second guard, so
    /// that it reads back unchanged.
    private static func needsGuard(_ text: String.UTF8View) -> Bool {
        let bare = text.drop { $0 == UInt8(ascii: "'") || $0 == UInt8(ascii: " ") }
        guard let first = bare.first, "=+-@\t\r".utf8.contains(first) else { return false }
        return
            !("+-".utf8.contains(first) && bare.dropFirst().allSatisfy { $0.isASCIIDigit || $0 == UInt8(ascii: ".") })
    }
}
