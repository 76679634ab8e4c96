import BeckonDatabase
import BeckonWire

/// A send rate that all servers keep together: a row with the time from which the next page may go.
struct Pace {
    /// Pushes a minute.
    static let rates: ClosedRange<Int64> = 1...100_000_000
    /// The name of the app's own, which holds for all that is not transactional.
    static let ofApp = ""
    /// A page that is leased this late keeps its place in the rhythm, or waiting for the dispatcher would slow the rate.
    private static let slackMicroseconds: Int64 = 1_000_000

    fileprivate let name: String
    fileprivate let perMinute: Int64
    fileprivate let nextAt: Int64

    /// A condition on the run `r`: no pace of its holds it back.
    static func allowRun(at now: Timestamp) -> SQL {
        """
        NOT EXISTS (
            SELECT 1 FROM paces p WHERE p.app_id = r.app_id AND p.next_at > \(now.microseconds)
                AND (p.name = r.pace OR p.name = \(ofApp) AND r.is_transactional = 0))
        """
    }

    /// Half a second's worth, or none before its time.
    func room(at now: Timestamp) -> Int { nextAt > now.microseconds ? 0 : Int(max(1, perMinute / 120)) }

    fileprivate func next(after pushes: Int, at now: Timestamp) -> Int64 {
        let start = now.microseconds - nextAt < Self.slackMicroseconds ? nextAt : now.microseconds
        return start + Int64(pushes) * 60_000_000 / perMinute
    }
}

extension Transaction {
    /// A `nil` rate removes the pace.
    func setPace(named name: String, in app: Int64, to perMinute: Int64?) throws {
        guard let perMinute else {
            try execute("DELETE FROM paces WHERE app_id = \(app) AND name = \(name)")
            return
        }
        try execute(
            """
            INSERT INTO paces (app_id, name, per_minute) VALUES (\(app), \(name), \(perMinute))
            ON CONFLICT (app_id, name) DO UPDATE SET per_minute = excluded.per_minute
            """)
    }

    func lockPaces(of run: Run) throws -> [Pace] {
        guard !run.paceNames.isEmpty else { return [] }
        return try all(
            """
            SELECT name, per_minute, next_at FROM paces WHERE app_id = \(run.appID) AND name \(in: run.paceNames)
            ORDER BY name \(dialect: .locked)
            """
        ) { try Pace(name: $0.next(), perMinute: $0.next(), nextAt: $0.next()) }
    }

    func charge(_ pushes: Int, to paces: [Pace], in app: Int64, at now: Timestamp) throws {
        for pace in paces {
            try execute(
                "UPDATE paces SET next_at = \(pace.next(after: pushes, at: now)) WHERE app_id = \(app) AND name = \(pace.name)"
            )
        }
    }

    /// For the devices of a page that were sent nothing.
    func refund(_ pushes: Int, to run: Run) throws {
        guard pushes > 0, !run.paceNames.isEmpty else { return }
        try execute(
            """
            UPDATE paces SET next_at = next_at - \(Int64(pushes) * 60_000_000) / per_minute
            WHERE app_id = \(run.appID) AND name \(in: run.paceNames)
            """)
    }
}

extension Run {
    fileprivate var paceNames: [String] {
        (handling.isTransactional ? [] : [Pace.ofApp]) + [handling.pace].compactMap { $0 }
    }
}

extension Timestamp {
    fileprivate var microseconds: Int64 { milliseconds * 1000 }
}
