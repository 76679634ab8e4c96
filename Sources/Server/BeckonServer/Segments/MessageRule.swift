import BeckonDatabase
import BeckonWire

/// How far an earlier message, or any of a campaign's, got with somebody.
struct MessageRule: Sendable {
    enum Stage: String, CaseIterable {
        case sent, received, opened
    }

    enum Source: Sendable {
        case message(String, runs: [Int64])
        /// A triggered campaign has too many runs to list, so they are found from the person.
        case campaign(Int64)
    }

    let source: Source
    let stage: Stage
    let period: Period

    func condition(at now: Timestamp) -> SQL {
        switch stage {
        case .sent: wasSent(at: now)
        case .received: hasEvent(["beckon.push_received", "beckon.in_app_shown", "beckon.inbox_opened"], at: now)
        case .opened: hasEvent(["beckon.push_opened", "beckon.in_app_clicked", "beckon.inbox_opened"], at: now)
        }
    }

    /// A push was accepted for one of their devices, or an inbox or in-app message was published for them.
    private func wasSent(at now: Timestamp) -> SQL {
        let wasPushed = SQL.finds(
            """
            outcomes o WHERE o.run_id = r.id AND o.person_id = p.id AND o.result = \(Outcome.Result.accepted)
                AND \(sql: period.holds("o.at", at: now))
            """)
        let isInFeed = SQL.finds(
            "feed_items i WHERE i.person_id = p.id AND i.run_id = r.id AND \(sql: period.holds("i.sent_at", at: now))")
        // A lazy post has no item until the feed is next read, and retention prunes the items that are gone.
        // Then it counts for those whom it addressed and who have its topic, if any, on.
        let isPresumed = SQL.finds(
            """
            feed_posts f WHERE f.run_id = r.id AND \(sql: period.holds("f.sent_at", at: now))
                AND (f.last_person IS NOT NULL OR r.pruning > 0)
                AND (r.is_broadcast = 1 AND f.last_person >= p.id
                    OR \(sql: .finds("recipients WHERE run_id = r.id AND person_id = p.id")))
                AND COALESCE((SELECT is_on FROM topic_choices WHERE person_id = p.id AND topic_id = f.topic_id),
                    (SELECT 1 - is_marketing FROM topics WHERE id = f.topic_id), 1) = 1
            """)
        let reached: SQL = "(\(sql: wasPushed) OR \(sql: isPresumed) OR \(sql: isInFeed))"
        switch source {
        case .message(_, let runs): return .finds("runs r WHERE r.id \(in: runs) AND \(sql: reached)")
        case .campaign(let id):
            return .finds(
                """
                recipients t WHERE t.person_id = p.id
                    AND \(sql: .finds("runs r WHERE r.id = t.run_id AND r.campaign_id + 0 = \(id) AND \(sql: reached)"))
                """)
        }
    }

    /// From events, since a receipt is the device's, whoever has it now.
    private func hasEvent(_ names: [String], at now: Timestamp) -> SQL {
        let isOfSource: SQL =
            switch source {
            case .message(let id, _): "e.message = \(id)"
            case .campaign(let id): "(SELECT campaign_id FROM messages WHERE public_id = e.message) = \(id)"
            }
        return .finds(
            """
            events e WHERE e.person_id = p.id AND e.name \(in: names) AND \(sql: period.holds("e.at", at: now))
                AND \(sql: isOfSource)
            """)
    }
}
