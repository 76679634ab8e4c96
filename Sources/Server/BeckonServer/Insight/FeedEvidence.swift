import BeckonDatabase
import BeckonWire

/// What became of the inbox and in-app parts of some runs for one person.
struct FeedEvidence {
    private struct Part: Hashable {
        let run: Int64
        let channel: FeedChannel
    }

    private struct Post {
        let post: FeedPost
        let message: String
        /// A broadcast that the person's feed has yet to take in.
        let isAhead: Bool
    }

    private let now: Timestamp
    private var posts: [Int64: [Post]] = [:]
    /// The runs with a part that is for this person, and has not been let go.
    private(set) var unpublished: Set<Int64> = []
    /// The broadcasts that were posted before this person existed.
    private(set) var earlier: Set<Int64> = []
    /// Those of them with an inbox part, which is not for this person.
    private var earlierInboxes: Set<Int64> = []
    private var items: [Part: (isLive: Bool, wasRead: Bool)] = [:]
    /// By message.
    private var inAppActions: [String: Set<InAppAction>] = [:]
    private var valueNames: Set<String> = []
    private var topicsOff: Set<Int64> = []

    /// `runs` are for everyone, or name the person.
    init(of person: Int64, knownSince: Timestamp, in runs: [Int64], _ reader: Reader, at now: Timestamp) throws {
        self.now = now
        try reader.forEach(
            """
            SELECT sent_at IS NULL, COALESCE(position, 0) > COALESCE((SELECT position FROM feeds WHERE person_id = \(person)), 0),
                (SELECT m.public_id FROM runs r CROSS JOIN messages m WHERE r.id = run_id AND m.id = r.message_id),
                (SELECT 1 FROM feed_items i WHERE i.person_id = \(person) AND i.run_id = feed_posts.run_id
                    AND i.channel = \(FeedChannel.inbox)) IS NOT NULL,
                \(sql: FeedPost.columns)
            FROM feed_posts WHERE run_id \(in: runs) ORDER BY run_id, channel
            """
        ) { row in
            let (isUnpublished, isAhead, message) = try (
                row.next(Bool.self), row.next(Bool.self), row.next(String.self)
            )
            // An earlier broadcast can have come with the person's anonymous history.
            let (isInInbox, post) = try (row.next(Bool.self), FeedPost(&row))
            let isEarlier = post.predates(person) && !isInInbox
            if isEarlier { earlier.insert(post.run) }
            if isEarlier, post.channel == .inbox {
                earlierInboxes.insert(post.run)
            } else if isUnpublished {
                unpublished.insert(post.run)
            } else {
                posts[post.run, default: []].append(Post(post: post, message: message, isAhead: isAhead))
            }
        }
        if !posts.isEmpty { try readFeed(of: person, reader) }
        // An in-app message is for a newcomer unless it was over by then. When it was withdrawn is not kept.
        for run in earlier where items[Part(run: run, channel: .inApp)] == nil {
            if posts[run]?.contains(where: { $0.post.isLive(at: knownSince) }) != true { posts[run] = nil }
        }
    }

    private mutating func readFeed(of person: Int64, _ reader: Reader) throws {
        try reader.forEach(
            "SELECT run_id, channel, is_live, was_read FROM feed_items WHERE person_id = \(person) AND run_id \(in: posts.keys)"
        ) { row in
            let part = try Part(run: row.next(), channel: row.next())
            items[part] = try (row.next(), row.next())
        }
        topicsOff = try Set(posts.values.joined().compactMap(\.post.topic)).filter {
            try !reader.unsubscribed(among: [person], from: $0).isEmpty
        }
        // From events, since an in-app receipt is the device's, whoever had it then.
        let messages = posts.values.joined().filter { $0.post.channel == .inApp }.map(\.message)
        for action in InAppAction.allCases where !messages.isEmpty {
            let name = "beckon.in_app_\(action.rawValue)"
            let found: [String] = try reader.values(
                """
                SELECT message FROM events WHERE person_id = \(person) AND name BETWEEN \(name) AND \(name)
                    AND message \(in: messages) ORDER BY name
                """)
            for message in found { inAppActions[message, default: []].insert(action) }
        }
        try reader.forEach("SELECT attributes, external_id FROM people WHERE id = \(person)") { row in
            valueNames = try Set((row.next(JSONValue.self).object ?? [:]).keys)
            if !row.isNull(1) { valueNames.insert(StoredAttributes.personIDName) }
        }
    }

    /// Of each published part, if any is for this person.
    func fates(in run: Int64) -> [(subject: String, fate: Fate)] {
        guard let posts = posts[run] else { return [] }
        let missed = earlierInboxes.contains(run) ? [(subject: "the inbox message", fate: Fate.beforeJoining)] : []
        let own: [(subject: String, fate: Fate)] = posts.map {
            ($0.post.channel == .inbox ? "the inbox message" : "the in-app message", seen($0) ?? unseen($0))
        }
        return missed + own
    }

    private func seen(_ found: Post) -> Fate? {
        guard found.post.channel == .inApp else {
            let wasRead = items[Part(run: found.post.run, channel: .inbox)]?.wasRead == true
            return wasRead ? Fate(verdict: .opened, clause: "was read") : nil
        }
        guard let actions = inAppActions[found.message] else { return nil }
        if actions.contains(.clicked) { return Fate(verdict: .opened, clause: "was shown and a button was pressed") }
        return Fate(verdict: .delivered, clause: actions.contains(.dismissed) ? "was shown and dismissed" : "was shown")
    }

    private func unseen(_ found: Post) -> Fate {
        let post = found.post
        let item = items[Part(run: post.run, channel: post.channel)]
        guard post.isLive(at: now) else {
            return Fate(
                verdict: .notDelivered,
                clause:
                    "\(post.isWithdrawn ? "was withdrawn" : "expired") without being \(post.channel == .inbox ? "read" : "shown")",
                cure: Explanation.sendAgain)
        }
        let lacking = post.neededValues.first { !valueNames.contains($0) }
        if item == nil, let topic = post.topic, topicsOff.contains(topic) || !found.isAhead && post.neededValues.isEmpty
        {
            let words = PlainReason(Outcome.topicOff)
            return Fate(verdict: .notDelivered, clause: "was left out because \(words.cause)", cure: words.cure)
        }
        if item == nil, !found.isAhead || lacking != nil {
            // They may have been given the value since.
            let name = lacking ?? post.onlyNeededValue
            let words = PlainReason(Outcome.missingValue, detail: name)
            return Fate(verdict: .notDelivered, clause: "was left out because \(words.cause)", cure: words.cure)
        }
        guard post.channel == .inbox else {
            return Fate(
                verdict: .waiting, clause: "has not been shown yet",
                cure: "It shows once the person is in the app and its start time, screens and triggers allow. "
                    + "Only one shows at a time, and the app's gap between in-app messages must pass after each.")
        }
        return switch item?.isLive {
        case nil: Fate(verdict: .waiting, clause: "is waiting for this person to open the app")
        case true?: Fate(verdict: .delivered, clause: "was delivered, and has not been read")
        case false?: Fate(verdict: .delivered, clause: "was deleted, or replaced by a later one, without being read")
        }
    }
}
