import BeckonDatabase
import BeckonWire

/// Who has, or last had, the tokens of some rows.
struct TokenHolders {
    struct ImportedDevice {
        let id: Int64
        let person: Int64
        let environment: PushEnvironment
        let language: String?
        let timeZone: String?
        let isUnsubscribed: Bool
        let isDenied: Bool
        let facts: String?
    }

    enum Holder {
        /// Nobody yet: a ``DeviceReservation`` has claimed the token for this device.
        case reserved(Int64)
        case imported(ImportedDevice)
        case sdk
        /// The device was unregistered or erased.
        case gone
    }

    private var holders: [String: Holder] = [:]
    /// Of the imported devices.
    private(set) var owners: [Int64] = []

    /// Every token had a claim, so one that is not in `holders` is reserved for its own row. That is the usual case.
    private var areAllClaimed = false

    subscript(claim: ImportRow.Claim, of row: ImportRow) -> Holder? {
        holders[claim.digest] ?? (areAllClaimed ? row.reservedID.map(Holder.reserved) : nil)
    }

    /// In a transaction, this also keeps the SDK from taking the tokens meanwhile.
    init(of rows: [ImportRow], in app: Int64, _ reader: Reader) throws {
        var digests: [String] = []
        for row in rows { for claim in row.claims { digests.append(claim.digest) } }
        guard !digests.isEmpty else { return }
        let ownIDs = Set(rows.compactMap { $0.reservedID })
        var own: [(digest: String, device: Int64)] = []
        var others: [(digest: String, device: Int64)] = []
        try reader.forEach(
            "SELECT digest, device_id FROM token_claims WHERE app_id = \(app) AND digest \(in: digests) \(sql: reader.holdingRows)"
        ) {
            let (digest, device): (String, Int64) = try ($0.next(), $0.next())
            if ownIDs.contains(device) { own.append((digest, device)) } else { others.append((digest, device)) }
        }
        areAllClaimed = own.count + others.count == digests.count
        for (digest, device) in own where !areAllClaimed { holders[digest] = .reserved(device) }
        guard !others.isEmpty else { return }

        let devices = try load(others.map(\.device), reader)
        let dangling = others.filter { devices[$0.device] == nil }.map(\.digest)
        let reserved: Set<String> = try Set(
            reader.values(
                """
                SELECT digest FROM token_claims c
                WHERE app_id = \(app) AND digest \(in: dangling) AND \(sql: DeviceReservation.isReserved("c"))
                """))
        for (digest, device) in others {
            holders[digest] = devices[device] ?? (reserved.contains(digest) ? .reserved(device) : .gone)
        }
    }

    private mutating func load(_ ids: [Int64], _ reader: Reader) throws -> [Int64: Holder] {
        var devices: [Int64: Holder] = [:]
        try reader.forEach(
            """
            SELECT id, person_id, environment, language, time_zone, is_unsubscribed, COALESCE(permission, '') = 'denied',
                facts, credential_digest IS NULL
            FROM devices WHERE id \(in: ids)
            """
        ) {
            let device = try ImportedDevice(
                id: $0.next(), person: $0.next(), environment: $0.next(), language: $0.next(), timeZone: $0.next(),
                isUnsubscribed: $0.next(), isDenied: $0.next(), facts: $0.next())
            let isImported: Bool = try $0.next()
            devices[device.id] = isImported ? .imported(device) : .sdk
            if isImported { owners.append(device.person) }
        }
        return devices
    }
}

extension Reader {
    /// Ends a query that a dry run shares with the real thing.
    var holdingRows: SQL { self is Transaction ? "\(dialect: .locked)" : "" }
}
