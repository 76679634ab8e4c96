import BeckonDatabase
import BeckonWire

/// Where a person is: in the zone of whichever device of theirs was heard from last.
struct Whereabouts {
    let zone: String?
    /// When that last changed from one zone to another.
    let movedAt: Timestamp?

    /// Of `people p`.
    fileprivate static let zone: SQL = """
        (SELECT d.time_zone FROM devices d WHERE d.app_id = p.app_id AND d.person_id = p.id AND d.time_zone IS NOT NULL
        ORDER BY d.updated_at DESC, d.id DESC LIMIT 1)
        """
}

extension Reader {
    func whereabouts(of people: [Int64]) throws -> [Int64: Whereabouts] {
        try Dictionary(
            uniqueKeysWithValues: all(
                "SELECT p.id, \(sql: Whereabouts.zone), p.zone_changed_at FROM people p WHERE p.id \(in: people)"
            ) { try ($0.next(), Whereabouts(zone: $0.next(), movedAt: $0.next())) })
    }
}

extension Transaction {
    /// Call it before the device's own row is changed. A newcomer's first zone is no move, but that of somebody who
    /// was taken to be in the app's zone is.
    func noteZone(_ zone: String?, ofDevice device: Int64, at now: Timestamp) throws {
        guard let zone else { return }
        try execute(
            """
            UPDATE people AS p SET zone_changed_at = \(now)
            WHERE p.id = (SELECT person_id FROM devices WHERE id = \(device))
                AND COALESCE(\(sql: Whereabouts.zone), CASE WHEN p.created_at < \(now.adding(seconds: -3600)) THEN '' END) <> \(zone)
            """)
    }
}
