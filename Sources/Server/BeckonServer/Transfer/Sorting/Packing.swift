/// Builds a record for a ``Sorter``. Records sort by their bytes, so by their fields in turn, and a shorter text first.
struct Packer {
    private(set) var bytes: [UInt8] = []

    init() { bytes.reserveCapacity(256) }

    /// A number from 0, in as few bytes as keep its order: their count, then the highest first.
    mutating func add(_ number: Int) {
        guard number >= 0xF0 else { return bytes.append(UInt8(number)) }
        let width = 8 - number.leadingZeroBitCount / 8
        bytes.append(0xF0 + UInt8(width))
        for place in (0..<width).reversed() { bytes.append(UInt8(truncatingIfNeeded: number >> (8 * place))) }
    }

    mutating func add(_ flag: Bool) { bytes.append(flag ? 1 : 0) }

    mutating func add(_ text: String?) {
        guard var text else { return add(0) }
        add(text.utf8.count + 1)
        text.withUTF8 { bytes.append(contentsOf: $0) }
    }
}

/// Reads what a ``Packer`` built, in the same order.
struct Unpacker {
    private let bytes: [UInt8]
    private(set) var offset: Int

    init(_ bytes: [UInt8], from offset: Int = 0) {
        self.bytes = bytes
        self.offset = offset
    }

    mutating func number() -> Int {
        let first = Int(bytes[offset])
        offset += 1
        guard first >= 0xF0 else { return first }
        var number = 0
        for _ in 0xF0..<first {
            number = number << 8 | Int(bytes[offset])
            offset += 1
        }
        return number
    }

    mutating func flag() -> Bool { number() == 1 }

    mutating func text() -> String? {
        let count = number() - 1
        guard count >= 0 else { return nil }
        let range = offset..<offset + count
        offset += count
        return bytes.withUnsafeBufferPointer {
            String(decoding: UnsafeBufferPointer(rebasing: $0[range]), as: UTF8.self)
        }
    }
}
