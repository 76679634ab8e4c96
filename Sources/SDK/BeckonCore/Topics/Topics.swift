import BeckonWire

/// What whoever is logged in has chosen to hear about. Their choices hold on all their devices.
///
///     beckon.topics.set("offers", isOn: true)
///     for await list in beckon.topics.updates { show(list.topics) }
///
/// A choice shows at once, works offline, and is recorded on the server with its time.
public struct Topics: Sendable {
    let engine: Engine
    let mailbox: Mailbox

    /// The latest list. It follows a call by a moment; after ``Beckon/waitUntilStored()`` it reflects all.
    public var list: TopicList { engine.outlets.content.topics.current }

    /// The list now, and then whenever it changes. A slow reader skips to the latest.
    public var updates: AsyncStream<TopicList> { engine.outlets.content.topics.stream() }

    /// Syncs, and returns the list. The SDK keeps it fresh by itself.
    @discardableResult
    public func refresh() async throws(BeckonError) -> TopicList {
        try await engine.reach(.everything)
        return list
    }

    /// Records the current person's choice. It need not wait for the list, so it can follow a log-in at once.
    ///
    /// A name that the server does not know is logged and counted in ``BeckonStatus/refusedEntries``.
    public func set(_ name: String, isOn: Bool) { mailbox.post(.topic(name, isOn: isOn)) }
}
