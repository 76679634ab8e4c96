import BeckonGateway
import BeckonPayload
import BeckonWire

/// Content that travels through APNs: a push, or news for a Live Activity.
protocol Pushable: Sendable {
    /// The member of a message that holds it.
    static var field: String { get }

    /// Every language that some text is given in.
    var languages: Set<LanguageTag> { get }
    var expiry: Expiry? { get }
    var receiver: Receiver { get }

    func payload(for language: LanguageTag?, in occurrence: Occurrence) -> PayloadTemplate
    func headers(bundleID: String, in occurrence: Occurrence) -> PushHeaders
}

/// What on a device takes a push, which decides the token that it goes to and what the device must have allowed.
enum Receiver: Sendable {
    case app(needsPermission: Bool, needsKey: Bool)
    case activity(ActivityAddress)

    /// Whether quiet hours and caps are about such a push. A silent one, or an activity's, disturbs nobody.
    var interrupts: Bool {
        if case .app(let needsPermission, _) = self { needsPermission } else { false }
    }

    var activity: ActivityAddress? {
        if case .activity(let address) = self { address } else { nil }
    }
}

/// What all the pushes of a run have in common, whenever each is sent.
struct Occurrence: Sendable {
    let envelope: PushEnvelope
    let startedAt: Timestamp
}

enum Priority: String, CaseIterable {
    case high, normal, low

    var header: Int {
        switch self {
        case .high: 10
        case .normal: 5
        case .low: 1
        }
    }
}

/// When a push is no longer worth sending, or a message worth showing.
enum Expiry: Sendable {
    case at(Timestamp)
    case after(seconds: Int64)

    /// Reads `expires_at` or `expires_in`.
    init?(_ content: JSONField, seconds allowed: ClosedRange<Int64> = 0...30 * 86_400) throws {
        switch try (content["expires_at"].optional, content["expires_in"].optional) {
        case (nil, nil): return nil
        case (let time?, nil): self = try .at(time.timestamp())
        case (nil, let seconds?): self = try .after(seconds: seconds.integer(in: allowed))
        default: throw content.invalid("can have `expires_at` or `expires_in`, not both")
        }
    }

    func hasPassed(at now: Timestamp, forRunStarted start: Timestamp) -> Bool {
        deadline(forRunStarted: start).map { $0 <= now } ?? false
    }

    func header(in occurrence: Occurrence) -> Int64 { deadline(forRunStarted: occurrence.startedAt)?.seconds ?? 0 }

    /// `expires_in: 0` only tells APNs not to store the push.
    func deadline(forRunStarted start: Timestamp) -> Timestamp? {
        switch self {
        case .after(0): nil
        case .after(let seconds): start.adding(seconds: Double(seconds))
        case .at(let time): time
        }
    }
}
