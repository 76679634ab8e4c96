import BeckonDatabase
import BeckonWire

extension Transaction {
    /// Gives all of an anonymous person's history to `heir`, and deletes them.
    /// It does nothing for a known person, or for one who still has a device.
    func merge(_ id: Int64, into heir: Int64, in app: Int64, at now: Timestamp) throws {
        guard id != heir, let anonymous = try lockPerson(id, in: app, at: now), anonymous.externalID == nil,
            try ownDevices(of: anonymous).isEmpty
        else { return }
        guard let known = try lockPerson(heir, in: app, at: now) else { throw DatabaseError.personGone }
        for data in PersonalData.inOrder { try data.merge(anonymous, known, self) }
        let since: Timestamp = try required("DELETE FROM people WHERE id = \(id) RETURNING created_at")
        try execute("UPDATE people SET created_at = \(since) WHERE id = \(heir) AND created_at > \(since)")
    }
}

extension DatabaseError {
    /// Another transaction has erased or merged a person since this one looked them up.
    static let personGone = DatabaseError(.interrupted, "A person was removed meanwhile.")
}
