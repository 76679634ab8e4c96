import BeckonDatabase
import BeckonWire

enum RunState: String, CaseIterable, SQLConvertible, JSONRepresentable {
    case scheduled, sending, paused, cancelled, done

    var isFinal: Bool { self == .cancelled || self == .done }
}

/// One occurrence of a message.
struct Run: Sendable {
    let id: Int64
    let appID: Int64
    let messageID: Int64
    let number: Int64
    /// Otherwise its people are listed in `recipients`.
    let isBroadcast: Bool
    /// In devices, when it started.
    let audienceSize: Int
    /// Small enough to overtake other runs.
    let isUrgent: Bool
    let state: RunState
    let pauseCause: Pause.Cause?
    /// The audience up to here has been put into pages.
    let cursor: Place
    let accepted: Int
    let failed: Int
    let skipped: Int
    /// Of the failed, those whose token was refused.
    let refused: Int
    /// Somebody has confirmed that refusals are the tokens' fault, however many there are.
    let trustsRefusals: Bool
    let startedAt: Timestamp
    /// Of the accepted, those that went through Firebase.
    let acceptedByFirebase: Int
    /// A courier has asked for no more pushes until then.
    let notBefore: Timestamp
    let handling: Handling
    /// It only holds the place of the run that will start later.
    let isPlaceholder: Bool

    private static let names = [
        "id", "app_id", "message_id", "number", "is_broadcast", "audience_size", "is_urgent", "state", "pause_cause",
        "cursor_person", "cursor_device", "accepted", "failed", "skipped", "refused", "trusts_refusals", "started_at",
        "fcm_accepted", "not_before", "topic_id", "is_transactional", "pace", "ends_at", "campaign_id", "variant",
        "starts_at",
    ]
    /// Of `runs r`.
    static let columns = SQL(stringLiteral: names.map { "r." + $0 }.joined(separator: ", "))
    static let bareColumns = SQL(stringLiteral: names.joined(separator: ", "))

    init(_ row: inout Row) throws {
        id = try row.next()
        appID = try row.next()
        messageID = try row.next()
        number = try row.next()
        isBroadcast = try row.next()
        audienceSize = try row.next()
        isUrgent = try row.next()
        state = try row.next()
        pauseCause = try row.next()
        cursor = try Place(person: row.next(), device: row.next())
        accepted = try row.next()
        failed = try row.next()
        skipped = try row.next()
        refused = try row.next()
        trustsRefusals = try row.next()
        startedAt = try row.next()
        acceptedByFirebase = try row.next()
        notBefore = try row.next()
        var handling = try Handling(
            topic: row.next(), isTransactional: row.next(), pace: row.next(), endsAt: row.next())
        let campaign: Int64 = try row.next()
        handling.campaign = try row.next(String?.self).map { (campaign, $0) }
        self.handling = handling
        isPlaceholder = try row.next(Timestamp?.self) != nil
    }

    /// A message without a push is done at once, and its audience is never walked.
    var endedWithoutPush: Bool { state == .done && cursor != .end }
}

extension Reader {
    func newestRun() throws -> Int64 { try required("SELECT COALESCE(MAX(id), 0) FROM runs") }
}

// Every change to a run or its retries, and every new page, happens under the run's lock.
extension Transaction {
    func lockRun(_ id: Int64) throws -> Run {
        try run(from: "SELECT \(sql: Run.columns) FROM runs r WHERE r.id = \(id) \(dialect: .locked)")
    }

    /// Locks the run too, and returns it as changed.
    func updateRun(_ id: Int64, _ changes: SQL) throws -> Run {
        try run(from: "UPDATE runs SET \(sql: changes) WHERE id = \(id) RETURNING \(sql: Run.bareColumns)")
    }

    func run(from statement: SQL) throws -> Run {
        guard let run = try first(statement, Run.init) else { throw DatabaseError(.failed, "A run is missing.") }
        return run
    }
}
