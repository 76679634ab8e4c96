import BeckonWire

/// The ways by which the app hears from the SDK.
struct Outlets: Sendable {
    let statuses = Broadcast(BeckonStatus())
    let pushEvents = HeldStream<PushEvent>()
    let links: LinkDesk
    private let madeContent = Locked<ContentOutlets?>(nil)

    /// Made at first use, to keep it out of the app's launch.
    var content: ContentOutlets {
        madeContent.withLock { made in
            let outlets = made ?? ContentOutlets()
            made = outlets
            return outlets
        }
    }

    func finish() {
        content.inbox.finish()
        content.unreadCounts.finish()
        content.topics.finish()
        statuses.finish()
        pushEvents.finish()
        links.opened.finish()
    }
}

final class ContentOutlets: Sendable {
    let inbox = Broadcast(InboxContents())
    let unreadCounts = Broadcast(0)
    let topics = Broadcast(TopicList())
}
