import BeckonDatabase
import BeckonRuntime
import BeckonWire

extension Chore {
    /// Starts the messages whose time has come, and gathers the recipients of those that are for a segment.
    static let scheduledMessages = Chore(name: "scheduled messages", topic: "scheduled", seconds: 1) { services in
        let hasStarted = try await services.startDueMessages()
        return try await services.gatherRecipients() || hasStarted
    }
}

extension Services {
    fileprivate func startDueMessages() async throws -> Bool {
        let due = try await database.read(.bulk) { reader in
            try reader.all(
                """
                SELECT \(sql: Run.columns) FROM runs r
                WHERE r.starts_at IS NOT NULL AND r.state = 'scheduled' AND r.starts_at <= \(clock.now)
                ORDER BY r.starts_at LIMIT 20
                """, Run.init)
        }
        for run in due {
            let launch = try await database.read(.bulk) { try Launch(replacing: run, $0) }
            try await database.write(.bulk) { try $0.replace(run, by: launch, at: clock.now) }
        }
        return !due.isEmpty
    }

    /// A stretch for each run in turn. Two servers may read the same one, but only one of them moves the cursor.
    fileprivate func gatherRecipients() async throws -> Bool {
        let runs: [(id: Int64, app: Int64, segment: Int64, cursor: Int64)] = try await database.read(.bulk) {
            try $0.all(
                """
                SELECT r.id, r.app_id, m.segment_id, r.gathered_through FROM runs r CROSS JOIN messages m
                WHERE r.gathered_through IS NOT NULL AND r.campaign_id = 0 AND r.state = \(RunState.sending)
                    AND m.id = r.message_id
                """
            ) { try ($0.next(), $0.next(), $0.next(), $0.next()) }
        }
        for run in runs {
            let (candidates, members) = try await database.read(.bulk) { reader in
                let selection = try Selection(segment: run.segment, in: run.app, reader, at: clock.now)
                let candidates = try selection.candidates(after: run.cursor)
                return try (candidates, selection.members(among: candidates))
            }
            try await database.write(.bulk) { transaction in
                let moved = try transaction.execute(
                    """
                    UPDATE runs SET gathered_through = \(candidates.last ?? run.cursor)
                    WHERE id = \(run.id) AND gathered_through = \(run.cursor) AND state = \(RunState.sending)
                    """)
                guard moved > 0 else { return }
                try transaction.addRecipients(members, to: run.id, in: run.app)
                if candidates.count < Selection.stretch { try transaction.releaseGathered(run.id, at: clock.now) }
            }
        }
        return !runs.isEmpty
    }
}

extension Transaction {
    /// A run's number says which devices it is for, so the run that waited gives way to a new one.
    fileprivate func replace(_ placeholder: Run, by launch: Launch, at now: Timestamp) throws {
        try lockMessage(placeholder.messageID)
        guard try exists("SELECT 1 FROM runs WHERE id = \(placeholder.id)"),
            try lockRun(placeholder.id).state == .scheduled
        else { return }
        guard try !holdsBack(placeholder.handling, in: placeholder.appID) else {
            return try pause(placeholder.id, .forMarketing)
        }
        try execute("DELETE FROM recipients WHERE run_id = \(placeholder.id)")
        try execute("DELETE FROM feed_posts WHERE run_id = \(placeholder.id)")
        try execute("DELETE FROM runs WHERE id = \(placeholder.id)")
        try execute(
            "UPDATE messages SET unknown_people = \(launch.addressees.unknownPeople.json) WHERE id = \(placeholder.messageID)"
        )
        try start(launch, of: placeholder.messageID, at: now)
    }

    func beginGathering(_ run: Int64) throws {
        try execute("UPDATE runs SET gathered_through = 0, due_at = NULL WHERE id = \(run)")
    }

    func addRecipients(_ people: [Int64], to run: Int64, in app: Int64) throws {
        guard !people.isEmpty else { return }
        try execute(
            """
            INSERT INTO recipients (run_id, person_id) SELECT \(run), id FROM people WHERE id \(in: people)
            ON CONFLICT DO NOTHING
            """)
        try execute(
            """
            UPDATE runs SET audience_size = audience_size
                + (SELECT COUNT(*) FROM devices WHERE app_id = \(app) AND person_id \(in: people))
            WHERE id = \(run)
            """)
    }

    /// Lets a run go whose recipients are all gathered.
    func releaseGathered(_ id: Int64, at now: Timestamp) throws {
        let run = try updateRun(
            id,
            """
            gathered_through = NULL, is_urgent = CASE WHEN audience_size <= \(Dispatcher.pageSize) THEN 1 ELSE 0 END,
            due_at = CASE WHEN state = \(RunState.sending) THEN 0 END
            """)
        let content = try content(of: run.messageID)
        if !content.feed.parts.isEmpty {
            let people: Int = try required("SELECT COUNT(*) FROM recipients WHERE run_id = \(id)")
            try stage(content.feed, of: run, people: people, lazily: people > FeedPost.mostGatheredAtOnce)
        }
        try send(content, of: id, at: now)
        try publish(Dispatcher.topic)
    }
}
