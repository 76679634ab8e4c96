import BeckonWire
import CBeckonSQLite

/// The functions of ``Spelling``, for SQL. One that sets no result gives null.
enum SQLiteFunctions {
    private typealias Function = @convention(c) (OpaquePointer?, Int32, UnsafeMutablePointer<OpaquePointer?>?) -> Void

    static func define(on connection: OpaquePointer) -> Bool {
        func define(_ name: String, _ function: Function) -> Bool {
            sqlite3_create_function(connection, name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nil, function, nil, nil)
                == SQLITE_OK
        }
        return define("beckon_number") { call, _, arguments in
            if let number = Spelling.number(firstBytes(of: arguments)) { sqlite3_result_double(call, number) }
        }
            && define("beckon_time") { call, _, arguments in
                guard let time = Spelling.time(firstText(of: arguments)) else { return }
                sqlite3_result_int64(call, time.milliseconds)
            }
            && define("beckon_version") { call, _, arguments in
                guard let key = Spelling.version(firstText(of: arguments)) else { return }
                sqlite3_result_text(call, key, -1, SQLiteStatement.copied)
            }
    }
}

private func firstBytes(of arguments: UnsafeMutablePointer<OpaquePointer?>?) -> UnsafeRawBufferPointer {
    let start = sqlite3_value_text(arguments?.pointee)
    return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_value_bytes(arguments?.pointee)))
}

private func firstText(of arguments: UnsafeMutablePointer<OpaquePointer?>?) -> String {
    String(decoding: firstBytes(of: arguments), as: UTF8.self)
}
