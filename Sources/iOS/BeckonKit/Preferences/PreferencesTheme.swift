#if os(iOS) || BECKON_STANDINS
/// How the preferences view looks.
public typealias PreferencesTheme = ViewTheme<PreferencesWord>

/// One of the preferences view's own texts. Those of the topics come from the server.
public enum PreferencesWord: String, Sendable, CaseIterable {
    /// The heading. An empty one is left out, as under a navigation bar that has its own.
    case title
    /// What the view says while iOS keeps the app from notifying.
    case blocked
    /// The button below that.
    case openSettings = "open_settings"
    /// The button to try again, when there are no topics and no connection.
    case refresh
    /// What the view says in that state.
    case empty, loading, offline, locked, disabled
}
#endif
