import BeckonDatabase
import BeckonWire

/// The reasons that Beckon itself gives. A device that is not active is skipped with its ``DeviceStatus``, and a
/// failure carries APNs's or FCM's reason.
enum Outcome {
    enum Result: String, CaseIterable, JSONRepresentable {
        case accepted, failed, skipped
    }

    static let missingValue = "missing_value"
    /// During a broadcast, the device went to a new person, who does not have the inbox message that the push points at.
    static let joinedLater = "joined_later"
    static let payloadTooLarge = "payload_too_large"
    static let expired = "expired"
    static let noCredentials = "no_credentials"
    /// The push is encrypted, and the device has given no key, or one that cannot be used.
    static let noEncryptionKey = "no_encryption_key"
    static let noActivityToken = "no_activity_token"
    /// APNs takes no Live Activity from a sender that has only a certificate.
    static let needsTokenKey = "needs_token_key"
    /// Between two tries, the device was unregistered, or went to somebody outside the audience.
    static let deviceGone = "device_gone"
    static let topicOff = "topic_off"
    static let capped = "capped"
    /// Of a push that waits for them to end, or that would have expired by then.
    static let quietHours = "quiet_hours"
}

/// Stored as a number, since there is a row for every device.
extension Outcome.Result: SQLConvertible {
    static var sqlType: SQLType { .integer }

    var sqlValue: SQLValue {
        switch self {
        case .accepted: .integer(0)
        case .failed: .integer(1)
        case .skipped: .integer(2)
        }
    }

    init(column: Int, of row: Row) {
        switch row.integer(column) {
        case 0: self = .accepted
        case 1: self = .failed
        default: self = .skipped
        }
    }
}

/// How the pushes of one page ended.
struct Tally: Sendable {
    var accepted = 0
    var failed = 0
    var skipped = 0
    var retried = 0

    var total: Int { accepted + failed + skipped + retried }
}
