import BeckonDatabase
import BeckonWire

/// A phone's word on a push.
struct Receipt {
    let run: Int64
    let kind: ReceiptKind
    let at: Timestamp
}

extension Transaction {
    func run(_ number: Int64, of message: String, in app: Int64) throws -> Int64 {
        let run = try value(
            """
            SELECT r.id FROM messages m JOIN runs r ON r.message_id = m.id
            WHERE m.public_id = \(message) AND m.app_id = \(app) AND r.number = \(number)
            """, as: Int64.self)
        guard let run else { throw FieldError("message", "is not one of this app's messages") }
        return run
    }

    /// Whether the run names its people, and `person` is known to be somebody else.
    func isStranger(_ person: Int64, to run: Int64) throws -> Bool {
        try exists(
            """
            SELECT 1 FROM runs r CROSS JOIN people p
            WHERE r.id = \(run) AND r.is_broadcast = 0 AND p.id = \(person) AND p.external_id IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM recipients WHERE run_id = \(run) AND person_id = \(person))
            """)
    }

    /// It reads all of the run's outcomes, so it is not for a broadcast.
    func wasSent(_ run: Int64, to device: Int64) throws -> Bool {
        try exists("SELECT 1 FROM outcomes WHERE run_id = \(run) AND device_id = \(device)")
    }

    /// Stores a receipt once for its device and run, and returns those that were new, which are yet to be counted.
    ///
    /// Without an extension, an app first hears of a push when it is opened or dismissed, so those imply `received`.
    func store(_ kind: ReceiptKind, in run: Int64, by device: Int64, at time: Timestamp) throws -> [Receipt] {
        // Without its earlier receipts, a repeat could not be told from a first.
        guard try pruned(among: [run]).isEmpty else { return [] }
        return try (kind == .received ? [kind] : [.received, kind]).filter { kind in
            try execute("INSERT INTO receipts VALUES (\(run), \(device), \(kind), \(time)) ON CONFLICT DO NOTHING") > 0
        }.map { Receipt(run: run, kind: $0, at: time) }
    }

    /// Every phone that answers a broadcast wants the same rows, so call this once, as late as can be.
    func count(_ receipts: [Receipt], in app: Int64) throws {
        guard !receipts.isEmpty else { return }
        let byRun = Dictionary(grouping: receipts, by: \.run)
        let runs = try all(
            "SELECT \(sql: Run.columns) FROM runs r WHERE r.id \(in: byRun.keys) ORDER BY r.id", Run.init)
        var (totals, rollup) = (Rows(), Rollup(app: app))
        for run in runs {
            let receipts = byRun[run.id] ?? []
            for kind in ReceiptKind.allCases {
                let count = receipts.count { $0.kind == kind }
                if count > 0 { totals.append(run.id, kind, count) }
            }
            for receipt in receipts { rollup.add(1, Measure(receipt.kind), to: run, at: receipt.at) }
        }
        try insert(
            into: "receipt_counts (run_id, kind, total)", totals,
            onConflict: "ON CONFLICT (run_id, kind) DO UPDATE SET total = receipt_counts.total + excluded.total")
        try rollup.store(in: self)
    }
}
