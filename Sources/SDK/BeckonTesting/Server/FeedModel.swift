import BeckonCore
import BeckonWire
import Foundation

/// The inboxes, in-app messages and topics of an ``InMemoryServer``. A cursor is a count of changes.
struct FeedModel {
    enum Content {
        case inbox(InboxRecord)
        /// As JSON, so that a test can send what no server of today would.
        case inApp(JSONValue)
    }

    struct Item {
        let id: String
        let person: String?
        var content: Content
        var version: Int
        var isRemoved = false

        var inbox: InboxRecord? { if case .inbox(let record) = content { record } else { nil } }
        var inApp: JSONValue? { if case .inApp(let record) = content { record } else { nil } }
    }

    var settings = SDKSettings()
    var topics = TopicModel()
    var files: [URL: TransportResponse] = [:]
    /// Oldest first.
    private var items: [Item] = []
    private var version = 0

    mutating func add(_ content: Content, id: String, for person: String?) {
        if case .inbox(let record) = content, let key = record.collapseKey {
            change(where: { $0.person == person && $0.inbox?.collapseKey == key }) { $0.isRemoved = true }
        }
        version += 1
        items.append(Item(id: id, person: person, content: content, version: version))
    }

    mutating func withdraw(_ id: String) { change(where: { $0.id == id }) { $0.isRemoved = true } }

    mutating func apply(_ action: InboxAction, to id: String, of person: String?) {
        change(where: { $0.id == id && $0.person == person }) { item in
            guard var record = item.inbox else { return }
            record.isRead = action != .unread
            item.content = .inbox(record)
            item.isRemoved = action == .expire || action == .delete
        }
    }

    /// Newest first.
    func inbox(of person: String?) -> [InboxRecord] {
        let now = Timestamp(Date())
        return items.filter { $0.person == person && !$0.isRemoved }.compactMap(\.inbox)
            .filter { $0.expiresAt.map { $0 > now } ?? true }.reversed()
    }

    /// - Parameter last: The id of the last message of the page before.
    func page(of person: String?, after last: String?) -> InboxPage {
        let older = Set(items.prefix { $0.id != last }.map(\.id))
        let records = inbox(of: person).filter { older.contains($0.id) }
        let page = Array(records.prefix(InboxPage.size))
        return InboxPage(messages: page, next: records.count > page.count ? page.last?.id : nil)
    }

    /// A locked inbox's changes wait: its cursor is good for nothing afterwards.
    func news(for person: String?, since cursor: String?, isLocked: Bool) -> JSONValue {
        let prefix = "\(isLocked) \(person?.json ?? .null)+"
        let since = cursor.flatMap { $0.hasPrefix(prefix) ? Int($0.dropFirst(prefix.count).prefix { $0 != "+" }) : nil }
        let suffix = "+\(topics.version)"
        let own = items.filter { $0.person == person }
        let changed = own.filter { item in since.map { item.version > $0 } ?? !item.isRemoved }
        var feed = Feed(cursor: prefix + String(own.map(\.version).max() ?? 0) + suffix, settings: settings)
        if since == nil || cursor?.hasSuffix(suffix) != true { feed.topics = topics.records(for: person) }
        (feed.isReset, feed.isInboxLocked) = (since == nil, isLocked)
        feed.inAppRemoved = changed.filter { $0.isRemoved && $0.inApp != nil }.map(\.id)
        if !isLocked {
            let first = page(of: person, after: nil)
            feed.inbox = feed.isReset ? first.messages : changed.filter { !$0.isRemoved }.compactMap(\.inbox).reversed()
            feed.inboxNext = feed.isReset ? first.next : nil
            feed.inboxRemoved = changed.filter { $0.isRemoved && $0.inbox != nil }.map(\.id)
            feed.unread = inbox(of: person).filter { !$0.isRead }.count
        }
        var members = feed.json.object ?? [:]
        members["in_app"] = changed.filter { !$0.isRemoved }.compactMap(\.inApp).json
        return .object(members)
    }

    private mutating func change(where isMeant: (Item) -> Bool, _ change: (inout Item) -> Void) {
        for index in items.indices where !items[index].isRemoved && isMeant(items[index]) {
            version += 1
            change(&items[index])
            items[index].version = version
        }
    }
}
