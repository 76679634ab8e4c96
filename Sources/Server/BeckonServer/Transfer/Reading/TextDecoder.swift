import BeckonWire
import Foundation

/// Turns a file, piece by piece, into bytes in which ASCII stands for itself: UTF-16 becomes UTF-8, and the rest stays.
struct TextDecoder {
    private enum Encoding { case narrow, littleEndian, bigEndian }

    private var encoding: Encoding?
    private var pending: [UInt8] = []

    /// - Parameter bytes: The next bytes, or `nil` at the end of the file.
    mutating func decode(_ bytes: [UInt8]?) throws(Problem) -> [UInt8] {
        pending += bytes ?? []
        if encoding == nil {
            guard pending.count >= 4 || bytes == nil else { return [] }
            encoding = try sniff()
        }
        guard encoding != .narrow else {
            defer { pending = [] }
            return pending
        }
        let high = encoding == .bigEndian ? 0 : 1
        var units = stride(from: 0, to: pending.count - 1, by: 2).map {
            UInt16(pending[$0 + high]) << 8 | UInt16(pending[$0 + 1 - high])
        }
        if bytes != nil, units.last.map(UTF16.isLeadSurrogate) == true { units.removeLast() }
        pending.removeFirst(units.count * 2)
        return Array(String(decoding: units, as: UTF16.self).utf8)
    }

    private mutating func sniff() throws(Problem) -> Encoding {
        let others: [([UInt8], String)] = [
            ([0x1F, 0x8B], "is compressed twice; unpack it first"),
            ([0x50, 0x4B, 3, 4], "is a workbook or a ZIP archive; save the sheet as CSV, or unpack the archive"),
            ([0xD0, 0xCF, 0x11, 0xE0], "is an Excel workbook; save the sheet as CSV"),
        ]
        if let (_, problem) = others.first(where: { pending.starts(with: $0.0) }) {
            throw Problem(400, .invalidRequest, "The file \(problem).")
        }
        let marks: [([UInt8], Encoding)] = [
            ([0xEF, 0xBB, 0xBF], .narrow), ([0xFF, 0xFE], .littleEndian), ([0xFE, 0xFF], .bigEndian),
        ]
        if let (mark, encoding) = marks.first(where: { pending.starts(with: $0.0) }) {
            pending.removeFirst(mark.count)
            return encoding
        }
        return pending.first == 0 ? .bigEndian : pending.dropFirst().first == 0 ? .littleEndian : .narrow
    }

    /// A cell that is not UTF-8 was saved by a spreadsheet on Windows.
    static func text(of cell: [UInt8]) -> String {
        String(validUTF8: cell) ?? String(data: Data(cell), encoding: .windowsCP1252)
            ?? String(String.UnicodeScalarView(cell.map(Unicode.Scalar.init)))
    }
}
