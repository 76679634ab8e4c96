import BeckonHTTP
import BeckonWire

/// A request's body, unpacked and decoded as it arrives.
struct UploadedText {
    static let maximumBytes = 8 << 30

    private(set) var isAtEnd = false
    private let body: RequestBody
    private var gunzip: Gunzip?
    private var decoder = TextDecoder()
    private(set) var total = 0
    private var hasStarted = false

    init(_ body: RequestBody) { self.body = body }

    /// The next piece, which may be empty.
    mutating func next() async throws -> [UInt8] {
        let bytes = try await unpacked()
        isAtEnd = bytes == nil
        total += bytes?.count ?? 0
        guard total <= Self.maximumBytes else {
            throw Problem(
                413, .tooLarge, "The file is larger than the limit of \(Self.maximumBytes >> 30) GiB, unpacked.")
        }
        return try decoder.decode(bytes)
    }

    private mutating func unpacked() async throws -> [UInt8]? {
        if !hasStarted {
            hasStarted = true
            var head: [UInt8] = []
            while head.count < Gunzip.signature.count, let bytes = try await body.next() { head += bytes }
            guard head.starts(with: Gunzip.signature) else { return head }
            gunzip = Gunzip()
            gunzip?.append(head)
        }
        guard let gunzip else { return try await body.next() }
        while true {
            if let piece = try gunzip.next() { return piece }
            guard let bytes = try await body.next() else { break }
            gunzip.append(bytes)
        }
        try gunzip.finish()
        return nil
    }
}
