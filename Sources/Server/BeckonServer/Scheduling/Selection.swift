import BeckonDatabase
import BeckonWire

/// The people whom a `to` means at one moment, read a stretch at a time.
struct Selection {
    /// About 20 ms of writing, if all of them are members.
    static let stretch = 2_000

    private let app: Int64
    private let reader: Reader
    /// In order.
    private var listed: [Int64]?
    private var condition: SQL = "p.is_abandoned = 0"

    init(segment: Int64?, in app: Int64, _ reader: Reader, at now: Timestamp) throws {
        self.app = app
        self.reader = reader
        if let segment { condition = try reader.segment(id: segment).condition(at: now) }
    }

    init(_ addressing: Addressing, segment: Int64?, in app: Int64, _ reader: Reader, at now: Timestamp) throws {
        try self.init(segment: segment, in: app, reader, at: now)
        if case .people(let names) = addressing {
            listed = try Set(reader.people(named: names, in: app).values).sorted()
        }
    }

    /// The next people who may be members, in order. Fewer than ``stretch`` are the last.
    func candidates(after person: Int64) throws -> [Int64] {
        if let listed { return Array(listed.drop { $0 <= person }.prefix(Self.stretch)) }
        return try reader.values(
            "SELECT id FROM people WHERE \(sql: .people(of: app, after: person)) LIMIT \(Self.stretch)")
    }

    /// In order.
    func members(among people: [Int64]) throws -> [Int64] {
        let people = listed.map { Array(Set($0).intersection(people)) } ?? people
        guard !people.isEmpty else { return [] }
        return try reader.values("SELECT p.id FROM people p WHERE p.id \(in: people) AND (\(sql: condition))").sorted()
    }
}
