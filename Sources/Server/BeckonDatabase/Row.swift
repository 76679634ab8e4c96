/// A driver's view of the current row.
protocol RowSource: AnyObject {
    func isNull(_ column: Int) -> Bool
    func integer(_ column: Int) -> Int64
    func double(_ column: Int) -> Double
    /// Valid until the next row. Empty for a null.
    func bytes(_ column: Int) -> UnsafeRawBufferPointer
}

/// One row of a result, valid only inside the closure that is given it.
package struct Row {
    let source: any RowSource
    private var nextColumn = 0

    init(_ source: any RowSource) { self.source = source }

    /// Reads the columns from left to right.
    package mutating func next<Value: SQLReadable>(_: Value.Type = Value.self) throws -> Value {
        defer { nextColumn += 1 }
        return try Value(column: nextColumn, of: self)
    }

    package func isNull(_ column: Int) -> Bool { source.isNull(column) }

    package func integer(_ column: Int) -> Int64 { source.integer(column) }

    package func double(_ column: Int) -> Double { source.double(column) }

    /// Lends a text or bytes column without copying it.
    package func withBytes<Result>(_ column: Int, _ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result
    {
        try body(source.bytes(column))
    }
}

/// Rows of equal width, for one bulk insert.
package struct Rows: Sendable {
    private(set) var values: [SQLValue] = []
    private(set) var width = 0

    package init() {}

    package var isEmpty: Bool { values.isEmpty }

    package mutating func append<each Value: SQLBindable>(_ row: repeat each Value) {
        let start = values.count
        repeat values.append((each row).sqlValue)
        width = values.count - start
    }

    /// For the hottest loops, where the caller's own module converts the values much faster than a generic call does.
    package mutating func append(values row: [SQLValue]) {
        values += row
        width = row.count
    }
}
