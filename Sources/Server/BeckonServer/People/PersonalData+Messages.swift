import BeckonDatabase
import BeckonWire

// Outcomes have no index by person, as it would slow every broadcast. They are probed run by run.
extension PersonalData {
    /// The totals in reports stay as they are.
    static let messages = PersonalData(
        name: "messages",
        export: { person, reader in try reader.exportMessages(of: person) },
        erase: { person, transaction in
            let runs = try transaction.namedRuns(of: person.id) + transaction.broadcasts(in: person.app)
            let pushes: [(run: Int64, device: Int64)] = try transaction.all(
                "DELETE FROM outcomes WHERE run_id \(in: runs) AND person_id = \(person.id) RETURNING run_id, device_id"
            ) { try ($0.next(), $0.next()) }
            var runsByDevice = Dictionary(grouping: pushes, by: \.device).mapValues { $0.map(\.run) }
            for device in try transaction.ownDevices(of: person) {
                runsByDevice[device] = runs
                try transaction.execute("DELETE FROM moves WHERE device_id = \(device)")
            }
            for (device, runs) in runsByDevice {
                try transaction.execute("DELETE FROM receipts WHERE run_id \(in: runs) AND device_id = \(device)")
            }
            // They end by themselves, as nobody's.
            try transaction.giveRetries(of: person, in: runs, to: Stream.erasedPerson)

            let names = [PublicID.person(person.id), person.externalID].compactMap { $0 }
            let named = try transaction.replaceMentions(of: names, with: nil, person: person.id, in: person.app)
            try transaction.execute("DELETE FROM recipients WHERE person_id = \(person.id)")
            try transaction.blankMessagesToNobody(among: named, in: person.app, at: person.now)
        },
        merge: { anonymous, known, transaction in
            let named = try transaction.namedRuns(of: anonymous.id)
            let since: Timestamp = try transaction.required("SELECT created_at FROM people WHERE id = \(anonymous.id)")
            let runs = try named + transaction.broadcasts(in: known.app, goingOnAfter: since)
            guard !runs.isEmpty else { return }
            try transaction.execute(
                "UPDATE outcomes SET person_id = \(known.id) WHERE run_id \(in: runs) AND person_id = \(anonymous.id)")
            try transaction.giveRetries(of: anonymous, in: runs, to: known.id)
            var recipients = Rows()
            for run in named { recipients.append(run, known.id) }
            try transaction.insert(
                into: "recipients (run_id, person_id)", recipients, onConflict: "ON CONFLICT DO NOTHING")
            try transaction.execute("DELETE FROM recipients WHERE person_id = \(anonymous.id)")
        })
}

extension Reader {
    fileprivate func namedRuns(of person: Int64) throws -> [Int64] {
        try values("SELECT run_id FROM recipients WHERE person_id = \(person)")
    }

    fileprivate func broadcasts(in app: Int64) throws -> [Int64] {
        try values("SELECT id FROM runs WHERE app_id = \(app) AND is_broadcast = 1")
    }

    /// With a minute to spare, for servers whose clocks differ.
    fileprivate func broadcasts(in app: Int64, goingOnAfter time: Timestamp) throws -> [Int64] {
        let broadcasts: SQL = "SELECT id FROM runs WHERE app_id = \(app) AND is_broadcast = 1"
        return try values(
            """
            \(sql: broadcasts) AND finished_at IS NULL
            UNION ALL \(sql: broadcasts) AND finished_at >= \(time.adding(seconds: -60))
            """)
    }

    /// Those that named the person, or have an outcome or a receipt of theirs.
    fileprivate func exportMessages(of person: PersonalData.Subject) throws -> JSONValue {
        let named = try namedRuns(of: person.id)
        let runs = try named + broadcasts(in: person.app)
        var (outcomes, receipts): ([Int64: [JSONValue]], [Int64: [JSONValue]]) = ([:], [:])
        var runsByDevice: [Int64: [Int64]] = [:]
        try forEach(
            "SELECT run_id, \(sql: StoredOutcome.columns) FROM outcomes WHERE run_id \(in: runs) AND person_id = \(person.id)"
        ) { row in
            let (run, outcome) = try (row.next(Int64.self), StoredOutcome(&row))
            runsByDevice[outcome.place.device, default: []].append(run)
            outcomes[run, default: []].append(
                .of([
                    "device_id": PublicID.device(outcome.place.device), "result": outcome.result,
                    "reason": outcome.reason, "detail": outcome.detail, "at": outcome.at,
                ]))
        }
        // What a phone said before it was this person's is not theirs to see.
        try forEach("SELECT id, after_run FROM devices WHERE app_id = \(person.app) AND person_id = \(person.id)") {
            row in
            let (device, afterRun) = (row.integer(0), row.integer(1))
            runsByDevice[device, default: []] += runs.filter { $0 > afterRun }
        }
        for (device, runs) in runsByDevice.sorted(by: { $0.key < $1.key }) {
            try forEach("SELECT run_id, kind, at FROM receipts WHERE run_id \(in: Set(runs)) AND device_id = \(device)")
            {
                row in
                let run: Int64 = try row.next()
                try receipts[run, default: []].append(
                    .of([
                        "device_id": PublicID.device(device), "kind": row.next(String.self),
                        "at": row.next(Timestamp.self),
                    ]))
            }
        }
        return try all(
            """
            SELECT r.id, m.public_id, r.started_at, m.audience, m.content, \(sql: MessageTitle.columns)
            FROM runs r CROSS JOIN messages m
            WHERE r.id \(in: Set(named).union(outcomes.keys).union(receipts.keys)) AND m.id = r.message_id ORDER BY r.id
            """
        ) { row in
            let (run, id, at) = try (row.next(Int64.self), row.next(String.self), row.next(Timestamp.self))
            let (audience, content) = try (row.next(JSONValue.self), row.next(JSONValue.self))
            return try JSONValue.of([
                "id": id, "at": at, "name": MessageTitle.read(&row),
                "content": audience["people"] == 1 ? content : JSONValue.null, "outcomes": outcomes[run] ?? [],
                "receipts": receipts[run] ?? [],
            ])
        }.json
    }
}

extension Transaction {
    fileprivate func giveRetries(of person: PersonalData.Subject, in runs: [Int64], to heir: Int64) throws {
        for device in try everyDevice(of: person) {
            try execute(
                """
                UPDATE retries SET person_id = \(heir)
                WHERE run_id \(in: runs) AND device_id = \(device) AND person_id = \(person.id)
                """)
        }
    }

    /// A message that was only for people who are now erased was probably about them.
    fileprivate func blankMessagesToNobody(among messages: [Int64], in app: Int64, at now: Timestamp) throws {
        let orphans: [(id: Int64, publicID: String, run: Int64, content: JSONValue, to: JSONValue)] = try all(
            """
            SELECT m.id, m.public_id, r.id, m.content, m.audience FROM messages m CROSS JOIN runs r
            WHERE m.id \(in: messages) AND r.message_id = m.id AND r.is_broadcast = 0 AND m.unknown_people = '[]'
                AND (SELECT 1 FROM recipients WHERE run_id = r.id LIMIT 1) IS NULL
            """
        ) { try ($0.next(), $0.next(), $0.next(), $0.next(), $0.next()) }.filter { $0.to["segment"] == nil }
        for message in orphans {
            if try !lockRun(message.run).state.isFinal { try cancel(message.run, at: now) }
            try execute(
                """
                UPDATE messages SET content = \(message.content.blanked), name = NULL, idempotency_key = NULL,
                    request_digest = ''
                WHERE id = \(message.id)
                """)
            try execute("UPDATE feed_posts SET collapse_key = NULL WHERE run_id = \(message.run)")
        }
        try eraseAuditDetails(of: orphans.map(\.publicID), in: app)
    }
}

extension JSONValue {
    /// Of a message's content: the same parts, by which its report is counted, without their words and data.
    fileprivate var blanked: JSONValue {
        let word: JSONValue = "(erased)"
        let layout: JSONValue = ["type": "modal", "pages": [["blocks": [["type": "text", "text": word]]]]]
        let channels = FeedChannel.all(in: self)
        var parts: [String: JSONValue] = [:]
        if MessageContent.hasPush(self) { parts[PushContent.field] = ["body": word] }
        if channels.contains(.inbox) { parts[FeedChannel.inbox.field] = ["subject": word] }
        if channels.contains(.inApp) { parts[FeedChannel.inApp.field] = ["layout": layout] }
        return .object(parts)
    }
}
