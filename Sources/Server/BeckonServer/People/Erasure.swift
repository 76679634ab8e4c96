import BeckonDatabase
import BeckonRuntime
import BeckonWire

extension Reader {
    /// Everything that is kept about a person.
    func export(_ id: Int64, in app: Int64, at now: Timestamp) throws -> JSONValue {
        var members = try describePerson(id).object ?? [:]
        let person = PersonalData.Subject(id: id, externalID: members["person_id"]?.string, app: app, now: now)
        for data in PersonalData.inOrder { members[data.name] = try data.export(person, self) }
        members["exported_at"] = now.json
        return .object(members)
    }
}

extension Transaction {
    /// Removes a person, their devices, and what was done on those devices while nobody was logged in.
    func erase(_ id: Int64, in app: Int64, at now: Timestamp) throws {
        // Devices first, as in their own calls. The person's lock then keeps a log-in from adding one.
        let devices: [Int64] = try values(
            "SELECT id FROM devices WHERE app_id = \(app) AND person_id = \(id) ORDER BY id \(dialect: .locked)")
        guard let person = try lockPerson(id, in: app, at: now) else { return }
        let anonymous: [Int64] = try values(
            """
            SELECT DISTINCT p.id FROM streams s CROSS JOIN people p
            WHERE s.device_id \(in: devices) AND p.id = s.person_id AND p.is_abandoned = 1
            """)
        for person in try [person] + anonymous.compactMap({ try lockPerson($0, in: app, at: now) }) {
            for data in PersonalData.inOrder { try data.erase(person, self) }
            try execute("DELETE FROM external_ids WHERE app_id = \(app) AND external_id = \(person.externalID)")
            try execute("DELETE FROM people WHERE id = \(person.id)")
            try execute("INSERT INTO erasures VALUES (\(person.id), \(app), \(now.adding(seconds: Chore.sweepDelay)))")
        }
    }

    /// `nil` if they are gone.
    func lockPerson(_ id: Int64, in app: Int64, at now: Timestamp) throws -> PersonalData.Subject? {
        try first("SELECT external_id FROM people WHERE id = \(id) \(dialect: .locked)") {
            try PersonalData.Subject(id: id, externalID: $0.next(), app: app, now: now)
        }
    }
}

extension Chore {
    fileprivate static let sweepDelay = 300.0

    /// Erases each person a second time, for what was under way the first time: a page of pushes, say.
    static let erasures = Chore(name: "erasures", topic: "erasures", seconds: 60) { services in
        let now = services.clock.now
        let due: SQL = "SELECT person_id, app_id FROM erasures WHERE due_at <= \(now)"
        guard try await services.database.read(.bulk, { try $0.exists(due) }) else { return false }
        return try await services.database.write(.bulk) { transaction in
            let person = try transaction.first("\(sql: due) ORDER BY due_at LIMIT 1 \(dialect: .skippingLocked)") {
                try PersonalData.Subject(id: $0.next(), externalID: nil, app: $0.next(), now: now)
            }
            guard let person else { return false }
            for data in PersonalData.inOrder { try data.erase(person, transaction) }
            try transaction.execute("DELETE FROM erasures WHERE person_id = \(person.id)")
            return true
        }
    }
}
