import BeckonWire
import Foundation

/// An app's rules for the pushes that are not transactional.
struct SendingRules: Sendable {
    static let fields = ["time_zone", "quiet_hours", "caps", "send_rate"]
    private static let maximumCaps = 5

    /// For a device that has named none.
    private(set) var timeZone = TimeZone.gmt
    private(set) var quietHours: QuietHours?
    private(set) var caps: [Cap] = []
    private(set) var sendRate: Int64?
    /// As they were given.
    private(set) var members: [String: JSONValue] = [
        "time_zone": "UTC", "quiet_hours": .null, "caps": [], "send_rate": .null,
    ]

    /// Sets what `changes` names, and keeps the rest.
    mutating func apply(_ changes: JSONField) throws {
        try members.merge(changes.object().filter { Self.fields.contains($0.key) }) { _, new in new }
        let all = JSONField(.object(members))
        timeZone = try all["time_zone"].timeZone()
        quietHours = try all["quiet_hours"].optional.map(QuietHours.init)
        caps = try all["caps"].elements(maximum: Self.maximumCaps).map(Cap.init)
        sendRate = try all["send_rate"].optional?.integer(in: Pace.rates)
    }
}

/// The part of each day in which a phone is left in peace, by its own clock.
struct QuietHours: Sendable {
    private let from: Int64
    private let until: Int64

    init(_ field: JSONField) throws {
        try field.allow(only: ["from", "until"])
        (from, until) = try (field["from"].timeOfDay(), field["until"].timeOfDay())
        guard from != until else { throw try field["until"].invalid("must differ from `from`") }
    }

    /// When they end, or `nil` if `now` is outside them.
    func end(at now: Timestamp, in zone: TimeZone) -> Timestamp? {
        let local = LocalTime(now, in: zone)
        let (hasBegun, hasEnded) = (local.minute >= from, local.minute >= until)
        guard from < until ? hasBegun && !hasEnded : hasBegun || !hasEnded else { return nil }
        return LocalTime(day: local.day + (hasEnded ? 1 : 0), minute: until).instant(in: zone, after: now)
    }
}

/// At most so many messages for a person in some time.
struct Cap: Sendable {
    private enum Window {
        /// Today and those before it, by the device's calendar.
        case days(Int64)
        case hours(Int64)
    }

    let limit: Int
    private let window: Window

    init(_ field: JSONField) throws {
        try field.allow(only: ["limit", "days", "hours"])
        limit = try Int(field["limit"].integer(in: 1...100))
        switch try (field["days"].optional, field["hours"].optional) {
        case (let days?, nil): window = try .days(days.integer(in: 1...90))
        case (nil, let hours?): window = try .hours(hours.integer(in: 1...90 * 24))
        default: throw field.invalid("must have either `days` or `hours`")
        }
    }

    /// The earliest time at which a message still counts.
    func start(at now: Timestamp, in zone: TimeZone) -> Timestamp {
        switch window {
        case .hours(let hours): Timestamp(milliseconds: now.milliseconds - hours * 3_600_000 + 1)
        case .days(let days): LocalTime(day: LocalTime(now, in: zone).day - days + 1, minute: 0).instant(in: zone)
        }
    }
}
