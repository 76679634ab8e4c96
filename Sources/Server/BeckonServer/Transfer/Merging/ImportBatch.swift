import BeckonDatabase
import BeckonWire

/// What some rows of an import change. A dry run only decides that; an import also stores it, in a few bulk statements.
struct ImportBatch {
    private typealias Known = (row: Int, device: TokenHolders.ImportedDevice, person: ImportedPeople.Handle)

    private(set) var report = ImportReport()
    private(set) var people: ImportedPeople
    private let rows: [ImportRow]
    private let app: Int64
    private let holders: TokenHolders
    private var added: [(row: Int, person: ImportedPeople.Handle)] = []
    private var known: [Known] = []
    /// The digests of skipped rows whose opt-out still holds.
    private var optOuts: [String] = []
    /// Those who are unsubscribed by a row that is about no one device.
    private var peopleOptingOut: [ImportedPeople.Handle] = []
    /// The digests of reserved claims that no device will make good.
    private var unused: [String] = []

    init(_ rows: [ImportRow], in app: Int64, _ reader: Reader) throws {
        self.rows = rows
        self.app = app
        holders = try TokenHolders(of: rows, in: app, reader)
        people = try ImportedPeople(of: rows, andOwners: holders.owners, in: app, reader)
        for (index, row) in rows.enumerated() {
            let addedBefore = added.count
            var problem: String?
            do { problem = try decide(index) } catch let error as FieldError { problem = error.description }
            if let problem {
                if !row.isOnlyOptOut { report.skip(ImportError(line: row.line, reason: problem)) }
                if row.isUnsubscribed { optOuts += row.claims.map(\.digest) }
            } else {
                report.imported += 1
            }
            for claim in row.claims {
                guard case .reserved(let device) = holders[claim, of: row] else { continue }
                // The row's own claim stays only for a new device. Another's goes only if the row takes the token.
                if device == row.reservedID ? added.count == addedBefore : problem == nil {
                    unused.append(claim.digest)
                }
            }
        }
        report.newDevices = added.count
        report.newPeople = people.newCount
    }

    /// Returns why the row is skipped, if it is.
    private mutating func decide(_ index: Int) throws -> String? {
        let row = rows[index]
        guard !row.isOnlyOptOut else { return "The row is broken." }
        guard !row.isRepeat else { return "The same token is on an earlier line." }
        var devices: [TokenHolders.ImportedDevice] = []
        var isRegistered = false
        for claim in row.claims {
            switch holders[claim, of: row] {
            case nil, .reserved: break
            case .imported(let device): devices.append(device)
            case .sdk: isRegistered = true
            // Not even the person is stored, who may have been erased with it.
            case .gone: return "The token's device was unregistered or erased."
            }
        }
        if isRegistered {
            // The device is the SDK's to describe, but the person's attributes are still the file's.
            if row.personID != nil { _ = try people.apply(row, owner: nil) }
            return "The SDK has registered this token, so its device was left alone."
        }
        guard devices.first?.id == devices.last?.id else {
            return "The token and the fcm_token were imported as two devices."
        }
        let person = try people.apply(row, owner: devices.first?.person)
        if let device = devices.first {
            known.append((index, device, person))
            if row.changesEnvironment(of: device) { report.changedEnvironments = true }
        } else if !row.claims.isEmpty {
            added.append((index, person))
        } else if row.isUnsubscribed, !row.lacksToken {
            peopleOptingOut.append(person)
        }
        return row.lacksToken ? "The token is empty, so only the person was imported." : nil
    }

    func store(_ transaction: Transaction, at now: Timestamp) throws {
        let personIDs = try people.store(transaction, at: now)
        if !unused.isEmpty {
            try transaction.execute("DELETE FROM token_claims WHERE app_id = \(app) AND digest \(in: unused)")
        }
        try insertDevices(ownedBy: personIDs, transaction, at: now)
        for (index, device, person) in known {
            try update(device, from: rows[index], transaction, at: now)
            if personIDs[person] != device.person {
                try transaction.move(device: device.id, in: app, to: personIDs[person])
            }
        }
        func unsubscribe(_ condition: SQL) throws {
            try transaction.execute(
                "UPDATE devices SET is_unsubscribed = 1 WHERE \(sql: condition) AND credential_digest IS NULL AND is_unsubscribed = 0"
            )
        }
        if !optOuts.isEmpty {
            try unsubscribe(
                "id IN (SELECT device_id FROM token_claims WHERE app_id = \(app) AND digest \(in: optOuts))")
        }
        if !peopleOptingOut.isEmpty {
            try unsubscribe("app_id = \(app) AND person_id \(in: peopleOptingOut.map { personIDs[$0] })")
        }
    }

    private func insertDevices(ownedBy personIDs: [Int64], _ transaction: Transaction, at now: Timestamp) throws {
        let newestRun = try transaction.newestRun()
        var ids = added.compactMap { rows[$0.row].reservedID }
        if ids.isEmpty { ids = try transaction.reserveIDs(in: "devices", count: added.count) }
        var (devices, claims) = (Rows(), Rows())
        for (id, (index, person)) in zip(ids, added) {
            let row = rows[index]
            let (token, firebaseToken) = (row.token(.apns), row.token(.firebase))
            let time = SQLValue.integer(now.milliseconds)
            let verdict = row.verdict?.rawValue
            devices.append(values: [
                .integer(id), .integer(app), .integer(personIDs[person]), .integer(newestRun), .textOrNull(token),
                .text((row.environment ?? .production).rawValue), .textOrNull(row.language), .textOrNull(row.timeZone),
                row.isUnsubscribed.sqlValue, .textOrNull(token == nil ? nil : verdict),
                .textOrNull(row.permission?.rawValue),
                .textOrNull(row.facts), time, time, time, .textOrNull(firebaseToken),
                .textOrNull(firebaseToken == nil ? nil : verdict),
            ])
            for claim in row.claims {
                if case .reserved(id) = holders[claim, of: row] { continue }
                claims.append(app, claim.digest, id)
            }
        }
        try transaction.insert(
            into: """
                devices (id, app_id, person_id, after_run, token, environment, language, time_zone, is_unsubscribed,
                    token_verdict, permission, facts, token_registered_at, created_at, updated_at, fcm_token, fcm_verdict)
                """, devices)
        try transaction.insert(into: "token_claims (app_id, digest, device_id)", claims)
    }

    /// An empty cell changes nothing, and nothing here makes a dead or unsubscribed token active. A refusal is forgotten
    /// only with a new environment, where the token has not been tried.
    private func update(
        _ device: TokenHolders.ImportedDevice, from row: ImportRow, _ transaction: Transaction, at now: Timestamp
    ) throws {
        if row.changes(device) {
            try transaction.execute(
                """
                UPDATE devices SET environment = COALESCE(\(row.environment), environment),
                    language = COALESCE(\(row.language), language), time_zone = COALESCE(\(row.timeZone), time_zone),
                    permission = COALESCE(\(row.permission), permission), facts = COALESCE(\(row.facts), facts),
                    is_unsubscribed = CASE WHEN \(row.isUnsubscribed) = 1 THEN 1 ELSE is_unsubscribed END,
                    token_verdict = CASE WHEN \(row.changesEnvironment(of: device)) = 1
                        THEN NULLIF(token_verdict, 'token_refused') ELSE token_verdict END
                WHERE id = \(device.id)
                """)
        }
        // A device that is known by one token gains the other, or a newer one in its place.
        for claim in row.claims {
            if case .imported = holders[claim, of: row] { continue }
            try transaction.execute(
                "INSERT INTO token_claims (app_id, digest, device_id) VALUES (\(app), \(claim.digest), \(device.id))")
            try transaction.execute(
                """
                UPDATE devices SET \(sql: claim.kind.column) = \(claim.token),
                    \(sql: claim.kind.verdictColumn) = \(row.verdict), token_registered_at = \(now)
                WHERE id = \(device.id) AND revoked_at IS NULL
                """)
        }
    }
}

extension ImportRow {
    fileprivate var permission: NotificationPermission? { isDenied ? .denied : nil }

    fileprivate func changesEnvironment(of device: TokenHolders.ImportedDevice) -> Bool {
        environment ?? device.environment != device.environment
    }

    fileprivate func changes(_ device: TokenHolders.ImportedDevice) -> Bool {
        let texts = [(language, device.language), (timeZone, device.timeZone), (facts, device.facts)]
        return changesEnvironment(of: device) || texts.contains { $0 != nil && $0 != $1 }
            || (isUnsubscribed && !device.isUnsubscribed) || (isDenied && !device.isDenied)
    }
}

extension SQLValue {
    static func textOrNull(_ text: String?) -> SQLValue { if let text { .text(text) } else { .null(.text) } }
}
