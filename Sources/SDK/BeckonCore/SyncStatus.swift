/// How far the phone's copy of a person's inbox or topics can be relied on.
public enum SyncStatus: String, Sendable {
    /// Nothing has been fetched for this person yet.
    case loading
    /// The last sync succeeded.
    case ready
    /// The last sync failed. What shows is what the phone has, and changes to it are sent later.
    case offline
    /// The person's proof was refused or, for the inbox, has expired. Nothing shows until another is accepted.
    case locked
    /// Consent is withheld, the device is unregistered or, for the inbox, the app has it switched off.
    case disabled
}
