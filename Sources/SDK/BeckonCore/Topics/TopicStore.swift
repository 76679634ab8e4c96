import BeckonWire

/// The topics as the server last told them, and what the person has chosen since.
struct SavedTopics: Equatable {
    /// Stays laid over the server's word until the server has had it, and has spoken again.
    struct Choice: Equatable {
        let isOn: Bool
        let at: Timestamp
        /// Of its entry in the outbox.
        let sequence: Int64
    }

    var place = FeedPlace()
    var records: [TopicRecord] = []
    /// By topic.
    var pending: [String: Choice] = [:]

    /// As the person should see them.
    var visible: [Topic] {
        records.map { record in
            guard let choice = pending[record.name] else { return Topic(record: record) }
            var chosen = record
            (chosen.isOn, chosen.chosenAt) = (choice.isOn, choice.at)
            return Topic(record: chosen, isPending: true)
        }
    }
}

extension SavedTopics: StoredDocument {
    static let name = "topics.json"

    init(_ field: JSONField) throws {
        place = try FeedPlace(field["place"])
        records = try field["topics"].elements().map(TopicRecord.init)
        pending = try field["pending"].object().mapValues {
            let choice = JSONField($0)
            return try Choice(
                isOn: choice["on"].bool(), at: choice["at"].timestamp(), sequence: choice["sequence"].integer())
        }
    }

    var json: JSONValue {
        .of([
            "place": place, "topics": records,
            "pending": pending.mapValues { JSONValue.of(["on": $0.isOn, "at": $0.at, "sequence": $0.sequence]) },
        ])
    }
}

/// The topics on the phone.
final class TopicStore: FeedSubscriber {
    var topics: SavedTopics

    private let files: any FileStore
    private var saved: SavedTopics?

    init(files: any FileStore, logger: BeckonLogger) throws {
        self.files = files
        topics = try SavedTopics.load(from: files, logger: logger) ?? SavedTopics()
        saved = topics
    }

    var place: FeedPlace {
        get { topics.place }
        set { topics.place = newValue }
    }

    var pendingSequences: [Int64] { topics.pending.values.map(\.sequence) }

    func apply(_ feed: Feed, document: JSONValue, at now: Moment) {
        if feed.isReset || feed.topics != nil { topics.records = feed.topics ?? [] }
    }

    func confirm(_ sequences: Set<Int64>, by feed: Feed) {
        topics.pending = topics.pending.filter { !sequences.contains($0.value.sequence) }
    }

    func forget() { topics = SavedTopics() }

    func commit() throws { try topics.save(to: files, over: &saved) }
}
