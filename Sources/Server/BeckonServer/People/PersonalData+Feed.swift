import BeckonDatabase
import BeckonPayload
import BeckonWire

extension PersonalData {
    static let feed = PersonalData(
        name: "feed",
        export: { person, reader in
            try reader.all(
                """
                \(sql: FeedItem.query(selecting: ", i.channel")) AND i.person_id = \(person.id) ORDER BY i.run_id, i.channel
                """
            ) { row in
                let item = try FeedItem(&row)
                return try JSONValue.of([
                    "message_id": item.envelope.message, "channel": row.next(FeedChannel.self).field,
                    "sent_at": item.sentAt, "live": item.isLive, "read": item.isRead, "values": item.values,
                ])
            }.json
        },
        erase: { person, transaction in
            let runs: [Int64] = try transaction.values(
                "SELECT run_id FROM feed_items WHERE person_id = \(person.id) AND channel = \(FeedChannel.inApp)")
            for device in try transaction.ownDevices(of: person) where !runs.isEmpty {
                try transaction.execute(
                    "DELETE FROM in_app_receipts WHERE run_id \(in: runs) AND device_id = \(device)")
            }
            try transaction.forgetFeed(of: person.id)
        },
        merge: { anonymous, known, transaction in
            // Somebody newer, whom no message has named, can be owed only what the known person is.
            guard
                try anonymous.id < known.id
                    || transaction.exists("SELECT 1 FROM feeds WHERE person_id = \(anonymous.id)")
                    || transaction.exists("SELECT 1 FROM recipients WHERE person_id = \(anonymous.id)")
            else { return }
            if try transaction.isFeedBehind(of: anonymous.id, in: known.app, at: known.now) {
                try transaction.catchUpFeed(of: anonymous.id, in: known.app, at: known.now)
            }
            if try transaction.exists("SELECT 1 FROM feed_items WHERE person_id = \(anonymous.id)") {
                try transaction.copyFeed(of: anonymous.id, to: known.id, in: known.app)
            }
            try transaction.forgetFeed(of: anonymous.id)
        })
}

extension Transaction {
    /// A broadcast that is also for `known`, and was not touched, is left for them to take in with their own values.
    /// Of an item that both have, the later mark holds, and so does a deletion.
    fileprivate func copyFeed(of anonymous: Int64, to known: Int64, in app: Int64) throws {
        let isLater: SQL = "COALESCE(excluded.marked_at, 0) > COALESCE(feed_items.marked_at, 0)"
        try editFeeds(of: [known], in: app) { editor in
            let copied: [(run: Int64, channel: FeedChannel)] = try all(
                """
                INSERT INTO feed_items (person_id, run_id, channel, is_live, sent_at, expires_at, collapse_key,
                    person_values, is_read, marked_at, was_read, was_opened)
                SELECT \(known), i.run_id, i.channel, i.is_live, i.sent_at, i.expires_at, i.collapse_key,
                    i.person_values, i.is_read, i.marked_at, i.was_read, i.was_opened
                FROM feed_items i CROSS JOIN feed_posts p
                WHERE i.person_id = \(anonymous) AND p.run_id = i.run_id AND p.channel = i.channel
                    AND (p.last_person IS NULL OR i.is_live = 0 OR i.marked_at IS NOT NULL
                        OR p.channel = \(FeedChannel.inbox) AND p.last_person < \(known)
                        OR (SELECT 1 FROM recipients WHERE run_id = i.run_id AND person_id = i.person_id) = 1)
                ON CONFLICT (person_id, run_id, channel) DO UPDATE SET is_live = feed_items.is_live & excluded.is_live,
                    person_values = CASE WHEN excluded.is_live = 1 THEN feed_items.person_values END,
                    is_read = CASE WHEN \(sql: isLater) THEN excluded.is_read ELSE feed_items.is_read END,
                    marked_at = CASE WHEN \(sql: isLater) THEN excluded.marked_at ELSE feed_items.marked_at END,
                    was_read = feed_items.was_read | excluded.was_read,
                    was_opened = feed_items.was_opened | excluded.was_opened
                RETURNING run_id, channel
                """
            ) { try ($0.next(), $0.next()) }
            for item in copied { editor.noteChange(to: item.run, on: item.channel, for: known) }
            try editor.remove(
                where: """
                    collapse_key IS NOT NULL AND EXISTS (
                        SELECT 1 FROM feed_items n WHERE n.person_id = \(known) AND n.collapse_key = feed_items.collapse_key
                            AND (n.sent_at, n.run_id) > (feed_items.sent_at, feed_items.run_id))
                    """)
        }
    }
}
