import BeckonWire
import Foundation

/// The messages of whoever is logged in, which agree across their devices. It needs no permission to push.
///
///     for await contents in beckon.inbox.updates { show(contents.messages) }
///
/// Changes show at once, work offline, and reach the server in the order they were made.
public struct Inbox: Sendable {
    let engine: Engine
    let mailbox: Mailbox

    /// The latest contents. They follow a call by a moment; after ``Beckon/waitUntilStored()`` they reflect all.
    public var contents: InboxContents { engine.outlets.content.inbox.current }

    /// The contents now, and then whenever they change. A slow reader skips to the latest.
    public var updates: AsyncStream<InboxContents> { engine.outlets.content.inbox.stream() }

    /// The unread count now, and then whenever it changes, as when a message expires.
    public var unreadCounts: AsyncStream<Int> { engine.outlets.content.unreadCounts.stream() }

    /// Syncs, and returns the contents. The SDK keeps them fresh by itself; this is for pull to refresh.
    ///
    /// Besides as ``Beckon/sync()`` does, it fails if the inbox is switched off or locked.
    @discardableResult
    public func refresh() async throws(BeckonError) -> InboxContents {
        try await engine.refreshInbox()
        return contents
    }

    /// Adds up to 200 older messages to the contents, if there are any.
    public func loadMore() async throws(BeckonError) { try await engine.loadInboxPage() }

    /// One message, such as the one that a push points at: from the phone if it is there, or else from the server.
    public func message(id: String) async throws(BeckonError) -> InboxMessage { try await engine.inboxMessage(id) }

    /// Records that the person has opened a message, which marks it read. Later events are credited to it.
    public func open(_ message: InboxMessage) { mailbox.post(.inbox(.open, message)) }

    /// Passes the message's ``InboxMessage/detailURL`` on to ``Beckon/links``, and returns whether that is allowed.
    @discardableResult
    public func followDetail(of message: InboxMessage) -> Bool {
        guard let url = message.detailURL else { return false }
        let link = OpenedLink(url: url, source: .inbox, messageID: message.id, data: message.customData)
        return engine.outlets.links.open(link)
    }

    /// Marks a message as read.
    public func markRead(_ message: InboxMessage) { mailbox.post(.inbox(.read, message)) }

    /// Marks a message as unread.
    public func markUnread(_ message: InboxMessage) { mailbox.post(.inbox(.unread, message)) }

    /// Makes a message expire now, as when its offer has been used.
    public func expire(_ message: InboxMessage) { mailbox.post(.inbox(.expire, message)) }

    /// Deletes a message for good.
    public func delete(_ message: InboxMessage) { mailbox.post(.inbox(.delete, message)) }

    /// The bytes of a message's icon or image, from the phone's cache or else the network; `nil` if neither has it.
    public func image(at url: URL) async -> Data? { await image(url)?.bytes }

    func image(_ url: URL) async -> ImageCache.Image? {
        await engine.images.image(at: url, mayDownload: contents.status != .disabled)
    }
}
