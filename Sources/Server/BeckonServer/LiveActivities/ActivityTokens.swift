import BeckonDatabase
import BeckonWire

/// Which of a device's Live Activity tokens is meant.
struct ActivityAddress: Sendable, Hashable {
    /// Whether the token starts activities, rather than reaching one that is running.
    let starts: Bool
    /// Of the attributes' type if it starts them, and otherwise of the activity.
    let name: String

    /// Holds where the token `a` may be used for the present owner of the device `d`.
    static let isUsable: SQL = "a.device_id = d.id AND (a.starts = 1 OR a.person_id = d.person_id)"
}

extension LockedDevice {
    /// A running activity stays with the person who had the device when its token first came, however often the token
    /// is sent again. Otherwise the next person's updates would land in an activity that shows the last one's order.
    func storeActivityTokens(of state: DeviceState) throws {
        let given =
            state.activityTokens.map { (ActivityAddress(starts: false, name: $0), $1) }
            + state.activityStartTokens.map { (ActivityAddress(starts: true, name: $0), $1) }
        let stored: [(token: String, person: Int64?)] = try transaction.all(
            "DELETE FROM activity_tokens WHERE device_id = \(id) RETURNING token, person_id"
        ) { try ($0.next(), $0.next()) }
        guard !given.isEmpty else { return }

        try transaction.execute("DELETE FROM activity_tokens WHERE app_id = \(appID) AND token \(in: given.map(\.1))")
        let owner = try owner()
        var rows = Rows()
        for (address, token) in given {
            let person = address.starts ? nil : stored.first { $0.token == token }?.person ?? owner
            rows.append(id, address.starts, address.name, appID, token, person, now)
        }
        try transaction.insert(
            into: "activity_tokens (device_id, starts, name, app_id, token, person_id, registered_at)", rows)
    }
}

extension Transaction {
    func forgetActivityTokens(of device: Int64) throws {
        try execute("DELETE FROM activity_tokens WHERE device_id = \(device)")
    }

    /// Drops a token that APNs no longer knows, unless the device has registered one there after `time`.
    func forgetActivityToken(at address: ActivityAddress, of device: Int64, registeredBy time: Timestamp) throws {
        try execute(
            """
            DELETE FROM activity_tokens WHERE device_id = \(device) AND starts = \(address.starts)
                AND name = \(address.name) AND registered_at <= \(time)
            """)
    }
}

extension Reader {
    /// The addresses at which each of the devices can be reached, in order of name.
    func activityAddresses(of devices: [Int64]) throws -> [Int64: [ActivityAddress]] {
        var addresses: [Int64: [ActivityAddress]] = [:]
        try forEach(
            """
            SELECT d.id, a.starts, a.name FROM devices d JOIN activity_tokens a ON \(sql: ActivityAddress.isUsable)
            WHERE d.id \(in: devices) ORDER BY a.name
            """
        ) { row in
            let device: Int64 = try row.next()
            try addresses[device, default: []].append(ActivityAddress(starts: row.next(), name: row.next()))
        }
        return addresses
    }
}
