import BeckonDatabase
import BeckonWire

/// How far a run's outcomes and receipts have been removed. Its totals are kept elsewhere, and stay.
enum Pruning: Int, SQLConvertible {
    case notBegun, begun, done
}

extension Reader {
    /// Those of `runs` whose details are gone, or going.
    func pruned(among runs: [Int64]) throws -> Set<Int64> {
        try Set(values("SELECT id FROM runs WHERE id \(in: runs) AND pruning > 0", as: Int64.self))
    }
}

extension Pruner {
    private static let peoplePerStep = 500
    private static let runsReadPerStep = 1000
    private static let runsPrunedPerStep = 50

    /// By person, as an index of events by time would slow their intake.
    static let events = Pruner(period: .events) { step, transaction in
        let people = try nextPeople(step, transaction)
        var room = Step.rows
        let old: SQL = "at < \(step.cutoff)"
        for person in try transaction.values(
            """
            SELECT p.id FROM people p WHERE p.id \(in: people)
                AND (SELECT 1 FROM events WHERE person_id = p.id AND \(sql: old) LIMIT 1) = 1
            ORDER BY p.id
            """, as: Int64.self)
        {
            let own: SQL = "person_id = \(person) AND \(sql: old)"
            room -= try transaction.delete(from: "events", where: own, inOrderOf: "at", about: room)
            if room <= 0 { return person - 1 }
        }
        return people.last
    }

    static let outcomes = Pruner(period: .outcomes) { step, transaction in
        let runs: [(id: Int64, finishedAt: Timestamp?)] = try transaction.all(
            """
            SELECT id, finished_at FROM runs WHERE app_id \(in: [step.app]) AND pruning < 2 AND id > \(step.cursor)
            ORDER BY app_id, id LIMIT \(runsReadPerStep)
            """
        ) { try ($0.next(), $0.next()) }
        var room = Step.rows
        for run in runs where run.finishedAt.map({ $0 < step.cutoff }) == true {
            try prune(run.id, within: &room, transaction, at: step.now)
            if room <= 0 { return run.id - 1 }
            room -= Step.rows / runsPrunedPerStep
            if room <= 0 { return run.id }
        }
        return runs.last?.id
    }

    /// The items that were deleted, replaced or withdrawn, or have expired. What is still in an inbox stays.
    static let feeds = Pruner(period: .outcomes) { step, transaction in
        let people = try nextPeople(step, transaction)
        let gone: SQL = "sent_at < \(step.cutoff) AND (is_live = 0 OR expires_at < \(step.cutoff))"
        var room = Step.rows
        for person in try transaction.values(
            "SELECT DISTINCT person_id FROM feed_items WHERE person_id \(in: people) AND \(sql: gone) ORDER BY 1",
            as: Int64.self)
        {
            // A cursor must not outlive a change that came after it, so the log starts again from what is live.
            try transaction.editFeeds(of: [person], in: step.app) { editor in
                room -= try transaction.execute("DELETE FROM feed_items WHERE person_id = \(person) AND \(sql: gone)")
                room -= try transaction.execute("DELETE FROM feed_changes WHERE person_id = \(person)")
                try transaction.forEach(
                    "SELECT run_id, channel FROM feed_items WHERE person_id = \(person) AND is_live = 1"
                ) { try editor.noteChange(to: $0.next(), on: $0.next(), for: person) }
            }
            room -= 20
            if room <= 0 { return person }
        }
        return people.last
    }

    private static func nextPeople(_ step: Step, _ reader: Reader) throws -> [Int64] {
        try reader.values(
            "SELECT id FROM people WHERE \(sql: .people(of: step.app, after: step.cursor)) LIMIT \(peoplePerStep)")
    }

    private static func prune(_ run: Int64, within room: inout Int, _ transaction: Transaction, at now: Timestamp)
        throws
    {
        // An in-app message that still shows needs its receipts, to count each device once.
        let isShowing = try transaction.exists(
            """
            SELECT 1 FROM feed_posts WHERE run_id = \(run) AND channel = \(FeedChannel.inApp) AND is_withdrawn = 0
                AND sent_at IS NOT NULL AND (expires_at IS NULL OR expires_at > \(now))
            """)
        var tables: [(name: SQL, order: SQL)] = [("outcomes", "person_id"), ("receipts", "device_id")]
        if !isShowing { tables.append(("in_app_receipts", "device_id")) }
        for table in tables where room > 0 {
            room -= try transaction.delete(
                from: table.name, where: "run_id = \(run)", inOrderOf: table.order, about: room)
        }
        let state: Pruning = room > 0 && !isShowing ? .done : .begun
        try transaction.execute("UPDATE runs SET pruning = \(state) WHERE id = \(run)")
    }
}

extension Transaction {
    /// Deletes the first `count` rows by an integer column, with any that tie with the last, and returns how many went.
    func delete(from table: SQL, where condition: SQL, inOrderOf column: SQL, about count: Int) throws -> Int {
        let last = try value(
            """
            SELECT \(sql: column) FROM \(sql: table) WHERE \(sql: condition)
            ORDER BY \(sql: column) LIMIT 1 OFFSET \(count - 1)
            """, as: Int64.self)
        // Of two bounds on one column, SQLite walks to the first.
        let bound: SQL = last.map { "\(sql: column) <= \($0) AND" } ?? ""
        return try execute("DELETE FROM \(sql: table) WHERE \(sql: bound) \(sql: condition)")
    }
}
