import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

/// An upload that has been read to its end, checked and sorted. The database has not been changed.
struct StagedFile: Sendable {
    /// How much of a file shows what its columns hold.
    private static let sampleRecords = 1000
    private static let sampleBytes = 4 << 20

    /// A few milliseconds of work, after which requests get the thread.
    private static let recordsPerTurn = 500

    /// Packed ``ImportRow``s.
    let rows: SortedRecords
    let count: Int
    /// Of the records that gave no row.
    let report: ImportReport
    let layout: ImportLayout
    let attributeNames: Set<String>

    /// A file that is refused has no rows, and a layout that says why.
    init(_ body: RequestBody, _ options: ImportOptions, for app: Int64, _ services: Services) async throws {
        let (rules, topics) = try await services.database.read { reader in
            let topics = try reader.liveTopics(in: app).map { ($0.name, $0.id) }
            return try (reader.attributeRules(of: app), Dictionary(uniqueKeysWithValues: topics))
        }
        var file = try await ImportFile(body) { ImportColumns.isHeader($0, options) }
        var sample: [SourceRecord] = []
        while sample.count < Self.sampleRecords, file.bytesRead < Self.sampleBytes {
            if let record = file.next() { sample.append(record) } else if try await !file.readMore() { break }
        }
        let columns = ImportColumns(
            header: file.header, sample: sample, topics: topics,
            AttributeColumn.Conventions(
                options: options, rules: rules, usesSemicolons: file.usesSemicolons,
                thisYear: Int(services.clock.now.description.prefix(4)) ?? 0))

        var reader = RowReader(columns)
        let sorter = Locked(Sorter(spillingInto: services.scratchFolder))
        var count = 0
        var refusal: String?
        do {
            try columns.study(sample)
            sample.reverse()
            var batch: [ImportRow] = []
            var isAtEnd = false
            while !isAtEnd || !batch.isEmpty {
                // One batch is sorted while the next is read.
                let current = batch
                async let sorted: Void = Self.add(current, to: sorter)
                batch = []
                var records = 0
                while !isAtEnd, max(records, batch.count) < Self.recordsPerTurn {
                    guard let record = sample.popLast() ?? file.next() else {
                        isAtEnd = try await !file.readMore()
                        continue
                    }
                    records += 1
                    try reader.read(record) { row in
                        batch.append(row)
                        batch[batch.count - 1].number = count
                        count += 1
                    }
                }
                try await sorted
                // An upload that is ahead of its reader never makes it wait.
                await Task.yield()
            }
            try columns.requireMappedColumns()
        } catch let error as ImportRefusal {
            refusal = error.reason
            (reader, count) = (RowReader(columns), 0)
            sorter.withLock { $0 = Sorter(spillingInto: services.scratchFolder) }
            // Many clients see no answer until they have sent everything.
            while try await body.next() != nil {}
        }
        rows = sorter.current.finish()
        self.count = count
        report = reader.report
        layout = columns.layout(refusal: refusal)
        attributeNames = reader.attributeNames
    }

    private static func add(_ rows: [ImportRow], to sorter: Locked<Sorter>) throws {
        try sorter.withLock { sorter in
            for row in rows { try sorter.add(row.packed) }
        }
    }
}
