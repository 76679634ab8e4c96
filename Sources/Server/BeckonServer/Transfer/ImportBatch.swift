import BeckonDatabase
import BeckonWire

/// What an import has done so far.
struct ImportReport: Sendable, JSONRepresentable {
    static let listedErrors = 1000

    var imported = 0
    var changedEnvironments = false
    private var skipped = 0
    private var errors: [ImportError] = []

    mutating func skip(_ error: ImportError) { add(skipped: 1, [error]) }

    mutating func add(_ other: ImportReport) {
        imported += other.imported
        changedEnvironments = changedEnvironments || other.changedEnvironments
        add(skipped: other.skipped, other.errors)
    }

    private mutating func add(skipped count: Int, _ more: [ImportError]) {
        skipped += count
        if errors.count < 2 * Self.listedErrors { errors += more }
    }

    var json: JSONValue {
        .of([
            "imported": imported, "skipped": skipped,
            "errors": Array(errors.sorted { $0.line < $1.line }.prefix(Self.listedErrors)),
        ])
    }
}

/// Stores some rows of an import in one transaction, with a few bulk statements.
struct ImportBatch {
    /// The device that has, or last had, a token.
    private struct Holder {
        /// `nil` if it was unregistered.
        let device: Int64?
        let person: Int64?
        let isImported: Bool
        let importID: Int64?
        let environment: PushEnvironment?
    }

    /// One of a row's tokens.
    private struct Claim {
        let kind: TokenKind
        let token: String
        let digest: String

        init?(_ kind: TokenKind, _ token: String?) {
            guard let token else { return nil }
            (self.kind, self.token, digest) = (kind, token, kind.digest(of: token))
        }
    }

    private let transaction: Transaction
    private let app: Int64
    /// Marks the devices that this file has already named.
    private let importID: Int64
    private let now: Timestamp
    private var people: ImportedPeople
    private var report = ImportReport()

    static func store(
        _ rows: [ImportRow], as importID: Int64, in app: Int64, _ transaction: Transaction, at now: Timestamp
    )
        throws -> ImportReport
    {
        var batch = ImportBatch(
            transaction: transaction, app: app, importID: importID, now: now,
            people: ImportedPeople(transaction: transaction, app: app, now: now))
        try batch.store(rows)
        return batch.report
    }

    private mutating func store(_ rows: [ImportRow]) throws {
        let claims = rows.map { [Claim(.apns, $0.token), Claim(.firebase, $0.firebaseToken)].compactMap { $0 } }
        let holders = try holders(of: claims.joined().map(\.digest))
        try people.load(
            named: rows.compactMap(\.personID), andOwners: holders.values.filter(\.isImported).compactMap(\.person))

        var added: [(row: ImportRow, claims: [Claim], person: ImportedPeople.Handle)] = []
        var known: [(row: ImportRow, holder: Holder, new: [Claim], person: ImportedPeople.Handle)] = []
        var seen: Set<String> = []
        var repeatedOptOuts: [String] = []
        for (row, claims) in zip(rows, claims) {
            let found = claims.compactMap { holders[$0.digest] }
            let holder = found.first { !$0.isImported } ?? found.first
            let isRepeat = claims.count { !seen.insert($0.digest).inserted } > 0
            let problem: String?
            do {
                if isRepeat || holder?.importID == importID {
                    if row.status == .unsubscribed { repeatedOptOuts += claims.map(\.digest) }
                    problem = "The same token is on an earlier line."
                } else if let holder, !holder.isImported {
                    // The device is the SDK's to describe, but the person's attributes are still the file's.
                    if row.personID != nil, holder.device != nil { _ = try people.apply(row, owner: nil) }
                    problem =
                        holder.device == nil
                        ? "The token's device was unregistered."
                        : "The SDK has registered this token, so its device was left alone."
                } else if found.contains(where: { $0.device != holder?.device }) {
                    if row.status == .unsubscribed { repeatedOptOuts += claims.map(\.digest) }
                    problem = "The token and the fcm_token were imported as two devices."
                } else {
                    let person = try people.apply(row, owner: holder?.person)
                    let new = claims.filter { holders[$0.digest] == nil }
                    if let holder { known.append((row, holder, new, person)) } else { added.append((row, new, person)) }
                    problem = nil
                }
            } catch {
                problem = error.description
            }
            if let problem { report.skip(ImportError(line: row.line, reason: problem)) } else { report.imported += 1 }
        }
        let personIDs = try people.store()
        try insert(added.map { ($0.row, $0.claims, personIDs[$0.person]) })
        for (row, holder, new, person) in known {
            try update(holder, from: row, person: personIDs[person])
            for claim in new { try give(claim, to: holder, verdict: row.verdict) }
        }
        if !repeatedOptOuts.isEmpty { try unsubscribe(repeatedOptOuts) }
    }

    private func holders(of digests: [String]) throws -> [String: Holder] {
        let pairs: [(String, Holder)] = try transaction.all(
            """
            SELECT c.digest, d.id, d.person_id, d.id IS NOT NULL AND d.credential_digest IS NULL, d.import_id, d.environment
            FROM token_claims c LEFT JOIN devices d ON d.id = c.device_id
            WHERE c.app_id = \(app) AND c.digest \(in: digests)
            """
        ) {
            try (
                $0.next(),
                Holder(
                    device: $0.next(), person: $0.next(), isImported: $0.next(), importID: $0.next(),
                    environment: $0.next())
            )
        }
        return Dictionary(uniqueKeysWithValues: pairs)
    }

    private func insert(_ added: [(row: ImportRow, claims: [Claim], person: Int64)]) throws {
        let newestRun = try transaction.newestRun()
        var (devices, claims) = (Rows(), Rows())
        for (id, (row, own, person)) in try zip(transaction.reserveIDs(in: "devices", count: added.count), added) {
            devices.append(
                id, app, person, newestRun, row.token, row.environment ?? .production, row.language, row.timeZone,
                row.isUnsubscribed, row.token == nil ? nil : row.verdict, row.permission, importID, now, now, now,
                row.firebaseToken, row.firebaseToken == nil ? nil : row.verdict)
            for claim in own { claims.append(app, claim.digest, id) }
        }
        try transaction.insert(
            into: """
                devices (id, app_id, person_id, after_run, token, environment, language, time_zone, is_unsubscribed,
                    token_verdict, permission, import_id, token_registered_at, created_at, updated_at, fcm_token, fcm_verdict)
                """, devices)
        try transaction.insert(into: "token_claims (app_id, digest, device_id)", claims)
    }

    /// An empty cell changes nothing, and nothing here makes a dead or unsubscribed token active. A refusal is forgotten
    /// only with a new environment, where the token has not been tried.
    private mutating func update(_ holder: Holder, from row: ImportRow, person: Int64) throws {
        guard let device = holder.device else { return }
        let changesEnvironment = row.environment != nil && row.environment != holder.environment
        report.changedEnvironments = report.changedEnvironments || changesEnvironment
        try transaction.execute(
            """
            UPDATE devices SET environment = COALESCE(\(row.environment), environment),
                language = COALESCE(\(row.language), language), time_zone = COALESCE(\(row.timeZone), time_zone),
                is_unsubscribed = CASE WHEN \(row.isUnsubscribed) = 1 THEN 1 ELSE is_unsubscribed END,
                token_verdict = CASE WHEN \(changesEnvironment) = 1 THEN NULLIF(token_verdict, 'token_refused')
                    ELSE token_verdict END,
                import_id = \(importID)
            WHERE id = \(device)
            """)
        if person != holder.person { try transaction.move(device: device, in: app, to: person) }
    }

    /// A device that is known by one token gains the other, or a newer one in its place.
    private func give(_ claim: Claim, to holder: Holder, verdict: DeviceStatus?) throws {
        try transaction.execute("INSERT INTO token_claims VALUES (\(app), \(claim.digest), \(holder.device))")
        try transaction.execute(
            """
            UPDATE devices SET \(sql: claim.kind.column) = \(claim.token), \(sql: claim.kind.verdictColumn) = \(verdict),
                token_registered_at = \(now)
            WHERE id = \(holder.device) AND revoked_at IS NULL
            """)
    }

    private func unsubscribe(_ digests: [String]) throws {
        try transaction.execute(
            """
            UPDATE devices SET is_unsubscribed = 1 WHERE credential_digest IS NULL
                AND id IN (SELECT device_id FROM token_claims WHERE app_id = \(app) AND digest \(in: digests))
            """)
    }
}

extension ImportRow {
    fileprivate var isUnsubscribed: Bool { status == .unsubscribed || status == .revoked }
    fileprivate var verdict: DeviceStatus? { status == .tokenUnregistered || status == .tokenRefused ? status : nil }
    fileprivate var permission: NotificationPermission? { status == .permissionDenied ? .denied : nil }
}
