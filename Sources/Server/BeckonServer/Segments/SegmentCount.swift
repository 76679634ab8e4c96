import BeckonDatabase
import BeckonWire

/// The size of a segment, added up over ranges of people so that no statement runs for long.
struct SegmentCount: Sendable {
    static let stepSize = 5_000

    private(set) var people = 0
    private(set) var devices = 0
    /// The active devices.
    private(set) var reachable = 0
    /// The ranges that have been read, and of those the ones that hold a member.
    private(set) var steps = 0
    private(set) var occupied: [ClosedRange<Int64>] = []

    fileprivate init() {}

    fileprivate init(_ membership: SQL, among range: ClosedRange<Int64>, in app: Int64, _ reader: Reader) throws {
        // A member has a row for each device, and one if they have none.
        try reader.forEach(
            """
            SELECT COUNT(DISTINCT p.id), COUNT(d.id), COUNT(CASE WHEN \(sql: Device.obstacle) IS NULL THEN d.id END)
            FROM people p LEFT JOIN devices d ON d.app_id = p.app_id AND d.person_id = p.id
            WHERE p.app_id = \(app) AND p.id BETWEEN \(range.lowerBound) AND \(range.upperBound)
                AND \(sql: membership)
            """
        ) { (people, devices, reachable) = try ($0.next(), $0.next(), $0.next()) }
        steps = 1
        occupied = people > 0 ? [range] : []
    }

    fileprivate mutating func add(_ other: SegmentCount) {
        people += other.people
        devices += other.devices
        reachable += other.reachable
        steps += other.steps
        occupied += other.occupied
    }
}

extension Database {
    /// Counts on the threads for scans, in turn with other counts.
    /// - Parameters:
    ///   - rule: Who counts.
    ///   - app: Whose people.
    ///   - now: What relative times start from.
    ///   - stepSize: The people in each statement.
    ///   - goesOn: Asked before each step.
    /// - Returns: With the count, the share of the app's people that it covers.
    func count(
        _ rule: Rule, in app: Int64, at now: Timestamp, stepSize: Int = SegmentCount.stepSize,
        while goesOn: @escaping @Sendable () -> Bool = { true }
    ) async throws -> (count: SegmentCount, share: Double) {
        let membership = rule.membership(at: now)
        let ranges = try await scan { try $0.rangesOfPeople(in: app, size: stepSize) }
        let unread = Locked(ranges[...])
        let total = try await withThrowingTaskGroup(of: SegmentCount.self) { group in
            for _ in 0..<Self.scanThreads {
                group.addTask {
                    var count = SegmentCount()
                    while !Task.isCancelled, goesOn(), let range = unread.withLock({ $0.popLast() }) {
                        try await count.add(self.scan { try SegmentCount(membership, among: range, in: app, $0) })
                    }
                    return count
                }
            }
            var total = SegmentCount()
            for try await count in group { total.add(count) }
            return total
        }
        try Task.checkCancellation()
        return (total, Double(total.steps) / Double(ranges.count))
    }
}

extension Reader {
    /// It takes seconds in a large app, so call it in ``Database/scan(_:)``.
    func count(_ segment: Segment, in app: Int64, at now: Timestamp) throws
        -> (people: Int, devices: Int, reachable: Int)
    {
        let membership = segment.condition(at: now)
        var total = SegmentCount()
        for range in try rangesOfPeople(in: app, size: SegmentCount.stepSize) {
            try total.add(SegmentCount(membership, among: range, in: app, self))
        }
        return (total.people, total.devices, total.reachable)
    }

    /// Rising ranges of ids that each hold at most `size` of the app's people, and together all of them.
    fileprivate func rangesOfPeople(in app: Int64, size: Int) throws -> [ClosedRange<Int64>] {
        var (ranges, last) = ([ClosedRange<Int64>](), Int64(0))
        while let next = try value(
            "SELECT id FROM people WHERE \(sql: .people(of: app, after: last)) LIMIT 1 OFFSET \(size - 1)",
            as: Int64.self)
        {
            ranges.append(last + 1...next)
            last = next
        }
        return ranges + [last + 1...Int64.max]
    }
}
