import CBeckonSQLite

final class SQLiteStatement: RowSource {
    /// `SQLITE_TRANSIENT`, a macro that Swift does not import: SQLite copies the bytes.
    static let copied = unsafeBitCast(-1, to: sqlite3_destructor_type.self)

    private let connection: OpaquePointer
    private let handle: OpaquePointer

    init(_ text: String, on connection: OpaquePointer) throws {
        var prepared: OpaquePointer?
        guard sqlite3_prepare_v3(connection, text, -1, UInt32(SQLITE_PREPARE_PERSISTENT), &prepared, nil) == SQLITE_OK,
            let prepared
        else { throw DatabaseError(sqlite: connection) }
        self.connection = connection
        handle = prepared
    }

    deinit { sqlite3_finalize(handle) }

    func run(with parameters: ArraySlice<SQLValue>, each: (inout Row) throws -> Void) throws {
        defer { sqlite3_reset(handle) }
        try bind(parameters, after: 0)
        while true {
            switch sqlite3_step(handle) {
            case SQLITE_ROW:
                var row = Row(self)
                try each(&row)
            case SQLITE_DONE: return
            default: throw DatabaseError(sqlite: connection)
            }
        }
    }

    func bind(_ parameters: ArraySlice<SQLValue>, after skipped: Int) throws {
        var slot = Int32(skipped)
        for parameter in parameters {
            slot += 1
            let status =
                switch parameter {
                case .null: sqlite3_bind_null(handle, slot)
                case .integer(let number): sqlite3_bind_int64(handle, slot, number)
                case .double(let number): sqlite3_bind_double(handle, slot, number)
                case .text(let text): sqlite3_bind_text(handle, slot, text, Int32(text.utf8.count), Self.copied)
                case .bytes(let bytes): sqlite3_bind_blob(handle, slot, bytes, Int32(bytes.count), Self.copied)
                }
            guard status == SQLITE_OK else { throw DatabaseError(sqlite: connection) }
        }
    }

    func isNull(_ column: Int) -> Bool { sqlite3_column_type(handle, Int32(column)) == SQLITE_NULL }

    func integer(_ column: Int) -> Int64 { sqlite3_column_int64(handle, Int32(column)) }

    func double(_ column: Int) -> Double { sqlite3_column_double(handle, Int32(column)) }

    func bytes(_ column: Int) -> UnsafeRawBufferPointer {
        let start = sqlite3_column_blob(handle, Int32(column))
        return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, Int32(column))))
    }
}

extension DatabaseError {
    init(sqlite connection: OpaquePointer?) {
        let passing = [SQLITE_BUSY, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOMEM, SQLITE_CANTOPEN]
        self.init(
            passing.contains(sqlite3_errcode(connection)) ? .unavailable : .failed,
            "SQLite: \(String(cString: sqlite3_errmsg(connection))).")
    }
}
