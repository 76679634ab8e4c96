import BeckonDatabase

/// Numbers that are set aside for the devices of a large import.
///
/// Tokens are random, so writing their claims along with their devices would dirty a page of the index for each row.
/// Instead the claims are written first, in their own order, naming devices that are still to come. A claim without a
/// device otherwise means a token that was given up, so `reserved_devices` tells the two apart. Anybody may take a
/// claim that is only reserved, which also makes harmless what an interrupted import leaves behind.
struct DeviceReservation: Sendable {
    private static let numbersPerTransaction = 20_000

    private let app: Int64
    /// Rising.
    private var ranges: [ClosedRange<Int64>] = []
    /// How many numbers come before each range.
    private var starts: [Int] = []

    init(count: Int, in app: Int64, _ database: Database) async throws {
        self.app = app
        var total = 0
        while total < count {
            let size = min(count - total, Self.numbersPerTransaction)
            for range in try await database.write(.bulk, { try $0.reserveDevices(size, in: app) }) {
                ranges.append(range)
                starts.append(total)
                total += range.count
            }
        }
    }

    /// The number for the row that is stored after `rank` others.
    subscript(rank: Int) -> Int64 {
        var (low, high) = (0, starts.count - 1)
        while low < high {
            let middle = (low + high + 1) / 2
            if starts[middle] <= rank { low = middle } else { high = middle - 1 }
        }
        return ranges[low].lowerBound + Int64(rank - starts[low])
    }

    /// Claims the tokens that are free or only reserved.
    func place(_ claims: Rows, _ transaction: Transaction) throws {
        try transaction.lockImports(of: app)
        try transaction.insert(
            into: "token_claims (app_id, digest, device_id)", claims,
            onConflict: """
                ON CONFLICT (app_id, digest) DO UPDATE SET device_id = excluded.device_id
                WHERE \(sql: Self.isReserved("token_claims"))
                """)
    }

    /// Ends the reservation of a batch's numbers, in the transaction that stores its devices.
    func release(_ used: ClosedRange<Int64>, _ transaction: Transaction) throws {
        for range in ranges where range.overlaps(used) {
            let row: SQL = "app_id = \(app) AND last_id = \(range.upperBound)"
            try transaction.execute(
                range.upperBound <= used.upperBound
                    ? "DELETE FROM reserved_devices WHERE \(sql: row)"
                    : "UPDATE reserved_devices SET first_id = \(used.upperBound + 1) WHERE \(sql: row)")
        }
    }

    /// A condition on a row of `token_claims`.
    static func isReserved(_ claim: SQL) -> SQL {
        """
        (SELECT r.first_id FROM reserved_devices r WHERE r.app_id = \(sql: claim).app_id
            AND r.last_id >= \(sql: claim).device_id ORDER BY r.last_id LIMIT 1) <= \(sql: claim).device_id
        """
    }
}

extension Transaction {
    /// Makes an app's imports take turns, so that none takes a claim whose device another is just storing.
    func lockImports(of app: Int64) throws { try lock(0x696D_7000_0000_0000 + app) }

    /// On PostgreSQL a device that registers meanwhile takes a number from their midst.
    fileprivate func reserveDevices(_ count: Int, in app: Int64) throws -> [ClosedRange<Int64>] {
        var ranges: [ClosedRange<Int64>] = []
        for id in try reserveIDs(in: "devices", count: count) {
            if let last = ranges.last, last.upperBound + 1 == id {
                ranges[ranges.count - 1] = last.lowerBound...id
            } else {
                ranges.append(id...id)
            }
        }
        var rows = Rows()
        for range in ranges { rows.append(app, range.lowerBound, range.upperBound) }
        try insert(into: "reserved_devices (app_id, first_id, last_id)", rows)
        return ranges
    }
}
