import BeckonHTTP
import BeckonWire

/// A row or an object, as its file has it.
struct SourceRecord {
    let line: Int
    var names: [String] = []
    /// A row may have fewer or more cells than its header.
    var values: [JSONValue] = []
    /// Set instead of the values.
    var problem: String?
}

extension SourceRecord {
    init(line: Int, members: [String: JSONValue]) {
        let sorted = members.sorted { $0.key < $1.key }
        self.init(line: line, names: sorted.map(\.key), values: sorted.map(\.value))
    }
}

/// The records of an uploaded file, read as the upload arrives.
struct ImportFile {
    private static let delimiters = Array(",;\t|".utf8)
    /// Room for a title and notes above the header.
    private static let recordsBeforeHeader = 20

    /// `nil` for JSON.
    private(set) var header: CSVReader.Record?
    private var text: UploadedText
    private var csv: CSVReader?
    private var json = JSONRecordReader()

    var bytesRead: Int { text.total }

    /// Whether it is laid out as spreadsheets do it where the comma is a decimal mark.
    var usesSemicolons: Bool { csv?.delimiter == UInt8(ascii: ";") }

    /// Reads up to the header, which is the widest of the first rows that passes `isHeader`, and tells the delimiter.
    /// If none passes, it is the widest of all.
    init(_ body: RequestBody, isHeader: ([String]) -> Bool) async throws {
        text = UploadedText(body)
        var head: [UInt8] = []
        while !text.isAtEnd, head.count <= CSVReader.maximumRecordBytes { head += try await text.next() }
        if Self.isJSON(head[...]) {
            json.append(head, isLast: text.isAtEnd)
            return
        }
        var best = (isHeader: 0, width: 0)
        for delimiter in Self.delimiters {
            var reader = CSVReader(delimiter: delimiter)
            reader.append(head, isLast: text.isAtEnd)
            for _ in 0...Self.recordsBeforeHeader {
                guard let record = reader.next() else { break }
                let score = (isHeader(record.cells) ? 1 : 0, record.cells.count { !$0.isEmpty })
                if score > best { (best, csv, header) = (score, reader, record) }
            }
        }
        // JSON may have a title too.
        if best.isHeader == 0, Self.isJSON(head.drop { $0 != UInt8(ascii: "\n") }) {
            (csv, header) = (nil, nil)
            json.append(head, isLast: text.isAtEnd)
            return
        }
        guard header != nil else {
            let isBlank = head.allSatisfy { $0 <= 0x20 || Self.delimiters.contains($0) }
            throw Problem(
                400, .invalidRequest,
                isBlank
                    ? "The file is empty. Send its bytes as the body: curl --data-binary @devices.csv"
                    : "The file has no header with a `token` column. Send CSV or JSON Lines.")
        }
    }

    /// The next record among the bytes that have arrived.
    mutating func next() -> SourceRecord? {
        guard let header else { return json.next() }
        while let record = csv?.next() {
            // Files that were joined together repeat their header, perhaps after a byte order mark.
            if record.cells.dropFirst() == header.cells.dropFirst(),
                record.cells.first?.trimmed == header.cells.first?.trimmed
            {
                continue
            }
            return SourceRecord(
                line: record.line, names: header.cells, values: record.cells.map { .string(CSVCell.text(of: $0)) },
                problem: record.problem)
        }
        return nil
    }

    /// Waits for more bytes. Returns false if there are none.
    mutating func readMore() async throws -> Bool {
        guard !text.isAtEnd else { return false }
        let bytes = try await text.next()
        if header == nil { json.append(bytes, isLast: text.isAtEnd) } else { csv?.append(bytes, isLast: text.isAtEnd) }
        return true
    }

    /// A title or a header may begin with a bracket too, but not go on as JSON does.
    private static func isJSON(_ head: ArraySlice<UInt8>) -> Bool {
        let start = String(decoding: Array(head.lazy.filter { $0 > 0x20 }.prefix(2)), as: UTF8.self)
        return ["{\"", "{}", "[{", "[]"].contains(start)
    }
}
