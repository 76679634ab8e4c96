#if os(iOS) || BECKON_STANDINS
/// How the inbox view looks.
public typealias InboxTheme = ViewTheme<InboxWord>

/// One of the inbox view's own texts.
public enum InboxWord: String, Sendable, CaseIterable {
    /// The heading. An empty one is left out, as under a navigation bar that has its own.
    case title
    case back, refresh, unread, delete
    case markRead = "mark_read"
    case markUnread = "mark_unread"
    /// The button for a message's detail URL.
    case openLink = "open_link"
    /// The button for older messages.
    case more
    /// What the view says in that state.
    case empty, loading, offline, locked, disabled
}
#endif
