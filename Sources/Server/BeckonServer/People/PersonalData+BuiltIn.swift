import BeckonDatabase
import BeckonWire

extension PersonalData {
    /// Other features go first, and these in this order, as each may find its rows by way of those after it.
    static let inOrder = all + [.audit, .feed, .messages, .events, .tags, .devices, .attributes]

    private static let attributes = PersonalData(
        name: "attributes",
        export: { person, reader in try reader.required("SELECT attributes FROM people WHERE id = \(person.id)") },
        // They go with the person's row.
        erase: { _, _ in },
        merge: { anonymous, known, transaction in
            let theirs = try transaction.lockAttributes(of: anonymous.id)
            guard !theirs.values.isEmpty else { return }
            let own = try transaction.lockAttributes(of: known.id)
            try transaction.store(own.filled(from: theirs), over: own, of: known.id, in: known.app)
        })

    private static let tags = PersonalData(
        name: "tags",
        export: { person, reader in try reader.tags(of: person.id).json },
        erase: { person, transaction in try transaction.execute("DELETE FROM tags WHERE person_id = \(person.id)") },
        merge: { anonymous, known, transaction in
            let theirs: Set<String> = try Set(
                transaction.values("DELETE FROM tags WHERE person_id = \(anonymous.id) RETURNING name"))
            guard !theirs.isEmpty else { return }
            let own = try transaction.tags(of: known.id)
            let fitting = theirs.subtracting(own).sorted().prefix(max(Tags.maximumCount - own.count, 0))
            try transaction.apply(TagDifference(added: Set(fitting), removed: []), to: known.id, in: known.app)
        })

    private static let events = PersonalData(
        name: "events",
        export: { person, reader in
            try reader.events(where: "person_id = \(person.id) ORDER BY at, id").map(\.item).json
        },
        erase: { person, transaction in try transaction.execute("DELETE FROM events WHERE person_id = \(person.id)") },
        merge: { anonymous, known, transaction in
            // A push for the phone's last owner can arrive while the next one's log-in waits for its proof.
            try transaction.execute(
                """
                DELETE FROM events WHERE person_id = \(anonymous.id)
                    AND name \(in: ReceiptKind.allCases.map { "beckon.push_" + $0.rawValue }) AND (
                        SELECT 1 FROM messages m CROSS JOIN runs r
                        WHERE m.public_id = events.message AND r.message_id = m.id AND r.is_broadcast = 0 AND (
                            SELECT 1 FROM recipients WHERE run_id = r.id AND person_id = \(known.id)) IS NULL
                        LIMIT 1) = 1
                """)
            try transaction.execute("UPDATE events SET person_id = \(known.id) WHERE person_id = \(anonymous.id)")
        })

    /// What users and backends did to the person and their devices. An erased line still says who did what, and when.
    private static let audit = PersonalData(
        name: "audit",
        export: { person, reader in
            try reader.all(
                """
                SELECT at, action, subject, details FROM audit
                WHERE app_id = \(person.app) AND subject \(in: reader.auditSubjects(of: person))
                """
            ) { row in
                try JSONValue.of([
                    "at": row.next(Timestamp.self), "action": row.next(String.self), "subject": row.next(String.self),
                    "details": row.next(JSONValue.self),
                ])
            }.json
        },
        erase: { person, transaction in
            try transaction.eraseAuditDetails(of: transaction.auditSubjects(of: person), in: person.app)
        },
        merge: { anonymous, known, transaction in
            try transaction.execute(
                """
                UPDATE audit SET subject = \(PublicID.person(known.id))
                WHERE app_id = \(known.app) AND subject = \(PublicID.person(anonymous.id))
                """)
        })
}

extension Reader {
    fileprivate func auditSubjects(of person: PersonalData.Subject) throws -> [String] {
        try [PublicID.person(person.id)] + ownDevices(of: person).map(PublicID.device)
    }
}

extension Transaction {
    func eraseAuditDetails(of subjects: [String], in app: Int64) throws {
        try execute("UPDATE audit SET details = '{}' WHERE app_id = \(app) AND subject \(in: subjects)")
    }
}
