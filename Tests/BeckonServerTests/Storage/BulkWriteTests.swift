import BeckonDatabase
import BeckonTestSupport
import Foundation
import Testing

@Suite struct BulkWriteTests {
    @Test func anyNumberOfRowsGoesInWithItsConflictClause() async throws {
        try await TestStorage.with { storage in
            try await storage.withDatabase { database in
                try await database.migrate([["CREATE TABLE totals (id BIGINT PRIMARY KEY, total BIGINT NOT NULL)"]])
                let counts = [1, 7, 8, 31, 32, 33, 83]
                for count in counts {
                    try await database.write { transaction in
                        var rows = Rows()
                        for id in 1...count { rows.append(id, count) }
                        try transaction.insert(
                            into: "totals (id, total)", rows,
                            onConflict: "ON CONFLICT (id) DO UPDATE SET total = totals.total + \(count)")
                    }
                }
                let totals: [Int] = try await database.read { try $0.values("SELECT total FROM totals ORDER BY id") }
                #expect(totals == (1...83).map { id in counts.filter { $0 >= id }.reduce(0, +) })
            }
        }
    }

    /// It writes more than twice what the log may hold.
    @Test(.enabled(if: TestStorage.postgres == nil)) func aWriterThatNeverRestsKeepsItsLogBounded() async throws {
        try await TestStorage.with { storage in
            try await storage.withDatabase { database in
                try await database.migrate([["CREATE TABLE blocks (id BIGINT PRIMARY KEY, content BLOB NOT NULL)"]])
                let log = storage.folder.url.appendingPathComponent("beckon.sqlite-wal").path
                var largest = 0
                for round in 0..<60 {
                    try await database.write {
                        try $0.execute("REPLACE INTO blocks VALUES (\(round % 3), randomblob(\(4_000_000 + round)))")
                    }
                    largest = try max(largest, FileManager.default.attributesOfItem(atPath: log)[.size] as? Int ?? .max)
                }
                #expect(largest < 115_000_000)
                let verdict: String = try await database.read { try $0.required("PRAGMA integrity_check") }
                let rounds: [Int] = try await database.read {
                    try $0.values("SELECT length(content) - 4000000 FROM blocks ORDER BY id")
                }
                #expect(verdict == "ok" && rounds == [57, 58, 59])
            }
        }
    }
}
