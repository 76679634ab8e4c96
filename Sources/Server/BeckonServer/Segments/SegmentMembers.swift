import BeckonDatabase
import BeckonWire

/// Lists the people that a rule holds for, newest first.
struct SegmentMembers: Sendable {
    /// A rule may hold for few people, so a page reads only so many steps of them.
    static let stepsPerPage = 10

    let membership: SQL
    let app: Int64

    /// Some of the members in ranges that are known to hold one.
    func sample(_ wanted: Int, from ranges: [ClosedRange<Int64>], _ reader: Reader) throws -> [Int64] {
        var found: [Int64] = []
        for range in ranges.sorted(by: { $0.lowerBound > $1.lowerBound }) where found.count < wanted {
            found += try members(wanted - found.count, among: range, reader)
        }
        return found
    }

    /// `last` is the last person that need not be read again; `nil` if nobody is left.
    func page(_ wanted: Int, before person: Int64, stepSize: Int = SegmentCount.stepSize, _ reader: Reader) throws
        -> (found: [Int64], last: Int64?)
    {
        var (found, last) = ([Int64](), person)
        for _ in 0..<Self.stepsPerPage where last > 1 {
            let first = try reader.value(
                "SELECT id FROM people WHERE \(sql: .people(of: app, before: last)) LIMIT 1 OFFSET \(stepSize - 1)",
                as: Int64.self)
            found += try members(wanted + 1 - found.count, among: (first ?? 1)...last - 1, reader)
            if found.count > wanted { return (Array(found.prefix(wanted)), found[wanted - 1]) }
            last = first ?? 1
        }
        return (found, last > 1 ? last : nil)
    }

    private func members(_ wanted: Int, among range: ClosedRange<Int64>, _ reader: Reader) throws -> [Int64] {
        try reader.values(
            """
            SELECT p.id FROM people p
            WHERE p.app_id \(in: [app]) AND p.id BETWEEN \(range.lowerBound) AND \(range.upperBound)
                AND \(sql: membership)
            ORDER BY p.app_id DESC, p.id DESC LIMIT \(wanted)
            """)
    }
}
