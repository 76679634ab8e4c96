import Foundation

/// Sorts any number of records by their bytes, in a fixed amount of memory: sorted runs go to a file, and are merged
/// as they are read. The database would have to do this on its one writer.
struct Sorter {
    private let folder: URL
    private let runBytes: Int
    private var bytes: [UInt8] = []
    private var records: [Range<Int>] = []
    private var file: ScratchFile?
    private var runs: [Range<Int>] = []

    init(spillingInto folder: URL, after runBytes: Int = 2 << 20) {
        self.folder = folder
        self.runBytes = runBytes
    }

    mutating func add(_ record: Packer) throws {
        records.append(bytes.count..<bytes.count + record.bytes.count)
        bytes += record.bytes
        guard bytes.count + records.count * MemoryLayout<Range<Int>>.size >= runBytes else { return }
        let (run, start) = (takeRun(), runs.last?.upperBound ?? 0)
        if file == nil { file = try ScratchFile(in: folder) }
        try file?.write(run, at: start)
        runs.append(start..<start + run.count)
    }

    consuming func finish() -> SortedRecords {
        let last = takeRun()
        return SortedRecords(file: file, runs: runs, lastRun: last)
    }

    /// The records in order, each after its length.
    private mutating func takeRun() -> [UInt8] {
        var run: [UInt8] = []
        run.reserveCapacity(bytes.count + records.count * SortedRun.lengthBytes)
        var order = records
        bytes.withUnsafeBytes { bytes in
            order.sort { precedes(.init(rebasing: bytes[$0]), .init(rebasing: bytes[$1])) }
            for record in order {
                withUnsafeBytes(of: UInt32(record.count)) { run.append(contentsOf: $0) }
                run.append(contentsOf: UnsafeRawBufferPointer(rebasing: bytes[record]))
            }
        }
        bytes.removeAll(keepingCapacity: true)
        records.removeAll(keepingCapacity: true)
        return run
    }
}

/// What a ``Sorter`` was given. It can be read any number of times.
struct SortedRecords: Sendable {
    fileprivate let file: ScratchFile?
    fileprivate let runs: [Range<Int>]
    fileprivate let lastRun: [UInt8]

    struct Cursor {
        /// The runs that are not yet used up, as a binary heap with the least record first.
        private var heap: [SortedRun]

        init(_ sorted: SortedRecords) throws {
            let share = max((2 << 20) / (sorted.runs.count + 1), 2 << 10)
            let runs =
                sorted.runs.map { SortedRun(file: sorted.file, unread: $0, share: share, buffer: []) }
                + [SortedRun(file: nil, unread: 0..<0, share: 0, buffer: sorted.lastRun)]
            heap = try runs.filter { try $0.advance() }.sorted { $0.leads($1) }
        }

        mutating func next() throws -> Unpacker? {
            guard let least = heap.first else { return nil }
            let record = least.record
            if try !least.advance() {
                heap.swapAt(0, heap.count - 1)
                heap.removeLast()
            }
            var parent = 0
            while 2 * parent + 1 < heap.count {
                var child = 2 * parent + 1
                if child + 1 < heap.count, heap[child + 1].leads(heap[child]) { child += 1 }
                guard heap[child].leads(heap[parent]) else { break }
                heap.swapAt(parent, child)
                parent = child
            }
            return Unpacker(record)
        }
    }
}

/// A place in one sorted run.
private final class SortedRun {
    static let lengthBytes = MemoryLayout<UInt32>.size

    private(set) var record: [UInt8] = []
    private let file: ScratchFile?
    private var unread: Range<Int>
    /// How much is read at a time.
    private let share: Int
    private var buffer: ArraySlice<UInt8>

    init(file: ScratchFile?, unread: Range<Int>, share: Int, buffer: [UInt8]) {
        (self.file, self.unread, self.share, self.buffer) = (file, unread, share, buffer[...])
    }

    /// Returns false at the end.
    func advance() throws -> Bool {
        guard !buffer.isEmpty || !unread.isEmpty else { return false }
        try fill(to: Self.lengthBytes)
        let end = Self.lengthBytes + Int(buffer.withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) })
        try fill(to: end)
        record = Array(buffer.prefix(end).dropFirst(Self.lengthBytes))
        buffer = buffer.dropFirst(end)
        return true
    }

    func leads(_ other: SortedRun) -> Bool {
        record.withUnsafeBytes { mine in other.record.withUnsafeBytes { precedes(mine, $0) } }
    }

    private func fill(to count: Int) throws {
        guard buffer.count < count, let file else { return }
        let range = unread.prefix(max(count, share))
        unread = unread.dropFirst(range.count)
        buffer = try (Array(buffer) + file.read(range))[...]
    }
}

private func precedes(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Bool {
    guard let first = left.baseAddress, let second = right.baseAddress else { return left.count < right.count }
    let order = memcmp(first, second, min(left.count, right.count))
    return order == 0 ? left.count < right.count : order < 0
}
