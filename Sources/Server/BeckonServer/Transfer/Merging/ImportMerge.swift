import BeckonDatabase
import BeckonRuntime
import BeckonWire

/// Brings a file's sorted rows into the database, writing every table and index in its own order.
struct ImportMerge: Sendable {
    enum Phase: String { case matching, storing }

    /// Small enough that a transaction lets other writes in after about 30 ms.
    private static let rowsPerBatch = 2000
    private static let bytesPerBatch = 256 << 10
    private static let claimsPerBatch = 4000

    /// What the rest of the file says about a row.
    private enum Mark: Int { case repeated, unsubscribedLater }

    let staged: StagedFile
    let app: Int64
    let isDryRun: Bool
    let services: Services

    /// - Parameter progress: Is told the phase, and how many rows have been through it.
    func run(progress: (Phase, Int) async throws -> Void) async throws -> ImportReport {
        try await progress(.matching, 0)
        let reservation =
            isDryRun || staged.count <= Self.rowsPerBatch
            ? nil : try await DeviceReservation(count: staged.count, in: app, services.database)
        let marks = try await match(claims(progress), reservation, progress)
        return try await store(marked: marks, reservation, progress)
    }

    /// Every token, in order of digest and then of the file.
    private func claims(_ progress: (Phase, Int) async throws -> Void) async throws -> SortedRecords {
        var rows = try SortedRecords.Cursor(staged.rows)
        var claims = Sorter(spillingInto: services.scratchFolder)
        var rank = 0
        while var packed = try rows.next() {
            let row = ImportRow(claimsOf: &packed)
            for claim in row.claims {
                var record = Packer()
                record.add(claim.digest)
                // A broken row must not take the token from a good one.
                record.add(row.isOnlyOptOut ? staged.count : row.number)
                record.add(rank)
                record.add(row.isUnsubscribed)
                try claims.add(record)
            }
            rank += 1
            if rank.isMultiple(of: Self.claimsPerBatch) { try await progress(.matching, rank / 2) }
        }
        return claims.finish()
    }

    /// Reserves each token for the first row that has it, and returns the marks in order of rank.
    private func match(
        _ sorted: SortedRecords, _ reservation: DeviceReservation?, _ progress: (Phase, Int) async throws -> Void
    ) async throws -> SortedRecords {
        var claims = try SortedRecords.Cursor(sorted)
        var marks = Sorter(spillingInto: services.scratchFolder)
        func mark(_ rank: Int, _ mark: Mark) throws {
            var record = Packer()
            record.add(rank)
            record.add(mark.rawValue)
            try marks.add(record)
        }
        var first: (digest: String?, rank: Int) = (nil, 0)
        var (batch, count, done) = (Rows(), 0, 0)
        repeat {
            // One batch is stored while the next is read.
            let current = batch
            async let placed: Void = place(current, reservation)
            var next = Rows()
            count = 0
            while count < Self.claimsPerBatch, var record = try claims.next() {
                let (digest, _, rank, isUnsubscribed) = (record.text(), record.number(), record.number(), record.flag())
                count += 1
                if digest == first.digest {
                    try mark(rank, .repeated)
                    if isUnsubscribed { try mark(first.rank, .unsubscribedLater) }
                } else {
                    first = (digest, rank)
                    if let reservation, let digest {
                        next.append(values: [.integer(app), .text(digest), .integer(reservation[rank])])
                    }
                }
            }
            try await placed
            batch = next
            done = min(done + count, staged.count)
            try await progress(.matching, (staged.count + done) / 2)
        } while count > 0
        return marks.finish()
    }

    private func place(_ claims: Rows, _ reservation: DeviceReservation?) async throws {
        guard let reservation, !claims.isEmpty else { return }
        try await services.database.write(.bulk) { try reservation.place(claims, $0) }
    }

    private func store(
        marked: SortedRecords, _ reservation: DeviceReservation?, _ progress: (Phase, Int) async throws -> Void
    ) async throws -> ImportReport {
        var (rows, marks) = try (SortedRecords.Cursor(staged.rows), SortedRecords.Cursor(marked))
        func nextMark() throws -> (rank: Int, mark: Mark?)? {
            guard var record = try marks.next() else { return nil }
            return (record.number(), Mark(rawValue: record.number()))
        }
        var mark = try nextMark()
        var report = staged.report
        var batch: [ImportRow] = []
        var rank = 0
        // A dry run stores nobody, so it would count a person again whose rows go on in the next batch.
        var counted: String?
        repeat {
            let (current, done, alreadyCounted) = (batch, rank, counted)
            async let stored = store(current, counted: alreadyCounted, reservation)
            counted = batch.last?.personID
            batch = []
            var bytes = 0
            while batch.count < Self.rowsPerBatch, bytes < Self.bytesPerBatch, let record = try rows.next() {
                var row = ImportRow(record)
                row.reservedID = reservation?[rank]
                while mark?.rank == rank {
                    if mark?.mark == .repeated { row.isRepeat = true } else { row.isUnsubscribed = true }
                    mark = try nextMark()
                }
                batch.append(row)
                bytes += row.attributes.utf8.count + 200 * (row.tags.count + row.topics.count)
                rank += 1
            }
            // A small file gains nothing from sorting, and its people are listed as it has them.
            if batch.count == staged.count, reservation == nil { batch.sort { $0.number < $1.number } }
            try await report.add(stored)
            try await progress(.storing, done)
        } while !batch.isEmpty
        return report
    }

    private func store(_ rows: [ImportRow], counted: String?, _ reservation: DeviceReservation?) async throws
        -> ImportReport
    {
        guard !rows.isEmpty else { return ImportReport() }
        if isDryRun {
            return try await services.database.read(.bulk) {
                let batch = try ImportBatch(rows, in: app, $0)
                var report = batch.report
                if let counted, batch.people.isNew(counted) { report.newPeople -= 1 }
                return report
            }
        }
        return try await services.database.write(.bulk) { transaction in
            try transaction.lockImports(of: app)
            let batch = try ImportBatch(rows, in: app, transaction)
            try batch.store(transaction, at: services.clock.now)
            if let first = rows.first?.reservedID, let last = rows.last?.reservedID {
                try reservation?.release(first...last, transaction)
            }
            return batch.report
        }
    }
}
