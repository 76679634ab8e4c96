import BeckonLayout
import BeckonWire
import Foundation

/// A message in a person's inbox, in their language.
public struct InboxMessage: Sendable, Hashable, Identifiable {
    package let record: InboxRecord
    /// Tells whose it is, so that a view that outlives a logout cannot change the next person's inbox.
    let owner: String?

    /// The message's id on the server, and the ``PushMessage/inboxMessageID`` of a push that announces it.
    public var id: String { record.id }
    /// Its heading.
    public var subject: String { record.subject }
    /// Its plain text.
    public var content: String { record.content }
    /// Where it leads.
    public var detailURL: URL? { record.detailURL.flatMap(SafeLink.link) }
    /// A small image, for a list.
    public var iconURL: URL? { record.iconURL.flatMap(SafeLink.web) }
    /// Its main image.
    public var imageURL: URL? { record.imageURL.flatMap(SafeLink.web) }
    /// The sender's custom data.
    public var customData: [String: JSONValue] { record.customData }
    /// A later message with the same key takes this one's place.
    public var collapseKey: String? { record.collapseKey }
    /// When it was sent.
    public var createdAt: Date { record.createdAt.date }
    /// When it leaves the inbox, if it does.
    public var expiresAt: Date? { record.expiresAt?.date }
    /// Whether the person has read it, on any of their devices.
    public var isRead: Bool { record.isRead }
    /// The BCP 47 tag of its language, if that is known.
    public var language: String? { record.language }
}

/// The inbox at one moment.
public struct InboxContents: Sendable, Hashable {
    /// How far the messages can be relied on.
    public typealias Status = SyncStatus

    /// How far the messages can be relied on.
    public internal(set) var status = Status.loading
    /// Newest first, without those that have expired.
    public internal(set) var messages: [InboxMessage] = []
    /// In the whole inbox, including pages that are not loaded.
    public internal(set) var unreadCount = 0
    /// Whether ``Inbox/loadMore()`` has older messages to add.
    public internal(set) var hasMore = false
    /// Whose messages may be seen, as in ``InboxMessage/owner``.
    var owner: String?
}
