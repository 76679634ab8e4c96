import BeckonDatabase
import BeckonWire

/// What became of a run's inbox and in-app parts, as a message's report shows it.
struct FeedCounts {
    static let read = "read"
    static let opened = "opened"
    /// Comes before a button's id. The other in-app counts are named by their ``InAppAction``.
    static let buttonPrefix = "button:"

    private(set) var inbox: JSONValue?
    private(set) var inApp: JSONValue?
    private(set) var isWithdrawn = false
    /// What stands for a push's receipts in a message that has none. One person may be in both parts' counts.
    private(set) var receipts: [ReceiptKind: Int] = [:]

    init(of run: Int64, with content: JSONValue, _ reader: Reader) throws {
        guard !FeedChannel.all(in: content).isEmpty else { return }
        let totals: [String: Int] = try Dictionary(
            uniqueKeysWithValues: reader.all("SELECT name, total FROM feed_counts WHERE run_id = \(run)") {
                try ($0.next(), $0.next())
            })
        let inboxOpens = totals[Self.opened] ?? 0
        receipts = Self.receipts(from: totals)
        let posts: [(channel: FeedChannel, people: Int, isWithdrawn: Bool)] = try reader.all(
            "SELECT channel, people, is_withdrawn FROM feed_posts WHERE run_id = \(run)"
        ) { try ($0.next(), $0.next(), $0.next()) }
        for post in posts {
            isWithdrawn = post.isWithdrawn
            switch post.channel {
            case .inbox:
                inbox = .of(["people": post.people, "read": totals[Self.read] ?? 0, "opened": inboxOpens])
            case .inApp:
                let buttons = totals.filter { $0.key.utf8.starts(with: Self.buttonPrefix.utf8) }
                    .map { (String(decoding: $0.utf8.dropFirst(Self.buttonPrefix.utf8.count), as: UTF8.self), $1) }
                let actions = InAppAction.allCases.map { ($0.rawValue, (totals[$0.rawValue] ?? 0).json) }
                inApp = .object(
                    Dictionary(
                        uniqueKeysWithValues: actions + [("buttons", Dictionary(buttons, uniquingKeysWith: +).json)]))
            }
        }
    }

    static func receipts(from totals: [String: Int]) -> [ReceiptKind: Int] {
        let inboxOpens = totals[Self.opened] ?? 0
        return [
            .received: max(totals[InAppAction.shown.rawValue] ?? 0, inboxOpens),
            .opened: max(totals[InAppAction.clicked.rawValue] ?? 0, inboxOpens),
            .dismissed: totals[InAppAction.dismissed.rawValue] ?? 0,
        ]
    }

    static let inboxSchema = Schema.object(["people": .integer, "read": .integer, "opened": .integer])
    static let inAppSchema = Schema.object([
        "shown": .integer, "clicked": .integer, "dismissed": .integer, "buttons": .map(.integer),
    ])
}

extension Transaction {
    func addOne(to name: String, of run: Int64) throws {
        try execute(
            """
            INSERT INTO feed_counts VALUES (\(run), \(name), 1)
            ON CONFLICT (run_id, name) DO UPDATE SET total = feed_counts.total + 1
            """)
        let ofCampaign = try first(
            "SELECT \(sql: Run.columns) FROM runs r WHERE r.id = \(run) AND +r.campaign_id > 0", Run.init)
        guard let ofCampaign, ofCampaign.endedWithoutPush else { return }
        var counts = CampaignCounts()
        counts.add(1, CampaignCounts.feed, reason: name, to: ofCampaign)
        try counts.store(in: self)
    }
}

extension LockedDevice {
    /// The run that an outbox entry names, if it is or was in the person's feed.
    func run(_ number: Int64, of message: String, on channel: FeedChannel, of person: Int64) throws -> Int64 {
        let run = try transaction.run(number, of: message, in: appID)
        let item: SQL =
            "SELECT 1 FROM feed_items WHERE person_id = \(person) AND run_id = \(run) AND channel = \(channel)"
        if try transaction.exists(item) { return run }
        // A push can tell of a broadcast before the feed is next read.
        try transaction.catchUpFeed(of: person, in: appID, at: now)
        guard try transaction.exists(item) else {
            throw FieldError("message", "has no `\(channel.field)` for this person")
        }
        return run
    }
}
