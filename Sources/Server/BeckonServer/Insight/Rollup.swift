import BeckonDatabase
import BeckonWire

/// What can be counted of a push.
enum Measure: String, SQLConvertible {
    case accepted, failed, skipped, received, opened, dismissed

    init(_ kind: ReceiptKind) {
        switch kind {
        case .received: self = .received
        case .opened: self = .opened
        case .dismissed: self = .dismissed
        }
    }
}

/// Changes to the counts that reports are read from, stored with the outcomes or receipts that they count.
///
/// Store it last in its transaction. Its rows are busy, and are locked in one order, so that two transactions on
/// PostgreSQL can wait for each other only briefly and never in a circle.
struct Rollup {
    /// A day's count is spread over this many rows, so that different messages seldom wait for the same one.
    private static let shards: Int64 = 8

    private struct RunKey: Hashable {
        let run: Int64
        let measure: String
        let reason: String
        let at: Timestamp
    }

    private struct DayKey: Hashable {
        let measure: String
        let day: Int64
        let shard: Int64
    }

    var campaigns = CampaignCounts()
    private let app: Int64
    private let countsDays: Bool
    private var byRun: [RunKey: Int] = [:]
    private var byDay: [DayKey: Int] = [:]

    /// The app's daily counts are of pushes only.
    init(app: Int64, countsDays: Bool = true) {
        self.app = app
        self.countsDays = countsDays
    }

    /// A time before the run's start, from a clock that is behind, counts as its start.
    mutating func add(_ count: Int, _ measure: Measure, reason: String = "", to run: Run, at time: Timestamp) {
        guard count != 0 else { return }
        let time = max(time, run.startedAt)
        let step = Funnel.startOfStep(holding: time, inRunStarted: run.startedAt)
        byRun[RunKey(run: run.id, measure: measure.rawValue, reason: reason, at: step), default: 0] += count
        campaigns.add(count, measure.rawValue, reason: reason, to: run)
        guard countsDays else { return }
        byDay[DayKey(measure: measure.rawValue, day: time.day, shard: run.id % Self.shards), default: 0] += count
    }

    func store(in transaction: Transaction) throws {
        var (runs, days) = (Rows(), Rows())
        for key in byRun.keys.sorted(by: {
            ($0.run, $0.measure, $0.reason, $0.at) < ($1.run, $1.measure, $1.reason, $1.at)
        }) {
            runs.append(key.run, key.measure, key.reason, key.at, byRun[key])
        }
        for key in byDay.keys.sorted(by: { ($0.measure, $0.day, $0.shard) < ($1.measure, $1.day, $1.shard) }) {
            days.append(app, key.measure, key.day, key.shard, byDay[key])
        }
        try transaction.insert(
            into: "run_counts (run_id, measure, reason, at, total)", runs,
            onConflict:
                "ON CONFLICT (run_id, measure, reason, at) DO UPDATE SET total = run_counts.total + excluded.total")
        try transaction.insert(
            into: "day_counts (app_id, measure, day, shard, total)", days,
            onConflict:
                "ON CONFLICT (app_id, measure, day, shard) DO UPDATE SET total = day_counts.total + excluded.total")
        try campaigns.store(in: transaction)
    }
}

extension Timestamp {
    private static let millisecondsInDay: Int64 = 86_400_000

    /// Whole days since 1970, in UTC.
    var day: Int64 { milliseconds / Self.millisecondsInDay }

    init(day: Int64) { self.init(milliseconds: day * Self.millisecondsInDay) }
}
