import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct JSONRecordReaderTests {
    /// Each record as its line, then its `n` or a `!`.
    private func read(_ text: String, inPiecesOf size: Int) -> [String] {
        var reader = JSONRecordReader()
        var rest = Array(text.utf8)[...]
        var records: [String] = []
        while !rest.isEmpty {
            reader.append(Array(rest.prefix(size)), isLast: rest.count <= size)
            rest = rest.dropFirst(size)
            while let record = reader.next() {
                records.append(
                    "\(record.line):\(record.names.firstIndex(of: "n").map { record.values[$0].description } ?? "!")")
            }
        }
        return records
    }

    @Test(arguments: [
        (#"{"n":1,"s":"}\"{\\"}\#r\#n\#r\#n{"n":2,"users":[{"n":9}]}"#, "1:1 3:2"),
        ("[\n  {\n    \"n\": 1\n  },\n  {\"n\": 2}\n]", "2:1 5:2"),
        (
            #"{"ok":true,"channels":[\#n{"n":1},\#n{"n":2}],"next_page":"]"}\#n{"channels": [ ]}\#n{"channels":[{"n":3}]}"#,
            "2:1 3:2 5:3"
        ),
        (#"{"attributes":{"a":[{"b":1}]},"n":1}{"devices":["x"],"n":2}"#, "1:1 1:2"),
        (
            #"{"n":1\#n{"n":2}\#n{"n":"3\#n{"n":4}\#n{"n":\#n{"n":6}\#nnonsense\#n{"n":08}\#n{"n":9}\#n{"n""#,
            "1:! 2:2 3:! 4:4 5:! 6:6 7:! 8:! 9:9 10:!"
        ),
    ])
    func objectsAreFoundInEveryLayoutAndABrokenOneCostsOnlyItself(text: String, expected: String) {
        for size in [1, 3, 1000] { #expect(read(text, inPiecesOf: size).joined(separator: " ") == expected) }
    }
}
