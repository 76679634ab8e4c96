import BeckonWire
import CBeckonZlib

/// Unpacks gzip a bounded piece at a time, however well it was compressed. Files that were joined together read as one.
final class Gunzip {
    static let signature: [UInt8] = [0x1F, 0x8B]
    private static let pieceBytes = 256 << 10

    /// zlib keeps this address.
    private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    private var input: ArraySlice<UInt8> = []
    private var isBetweenFiles = false

    init() {
        stream.initialize(to: z_stream())
        let status = inflateInit2_(stream, MAX_WBITS + 16, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
        precondition(status == Z_OK, "zlib could not start")
    }

    deinit {
        inflateEnd(stream)
        stream.deallocate()
    }

    func append(_ bytes: [UInt8]) { input = (Array(input) + bytes)[...] }

    /// The next piece, or `nil` if that needs more input.
    func next() throws(Problem) -> [UInt8]? {
        if isBetweenFiles {
            input = input.drop { $0 == 0 }
            guard !input.isEmpty else { return nil }
            inflateReset(stream)
        }
        var output = [UInt8](repeating: 0, count: Self.pieceBytes)
        let status = input.withUnsafeBufferPointer { input in
            output.withUnsafeMutableBufferPointer { output in
                stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
                stream.pointee.avail_in = uInt(input.count)
                stream.pointee.next_out = output.baseAddress
                stream.pointee.avail_out = uInt(output.count)
                return inflate(stream, Z_NO_FLUSH)
            }
        }
        input = input.suffix(Int(stream.pointee.avail_in))
        isBetweenFiles = status == Z_STREAM_END
        guard status != Z_BUF_ERROR else { return nil }
        guard status == Z_OK || isBetweenFiles else {
            let cause = stream.pointee.msg.map { String(cString: $0) } ?? "error \(status)"
            throw Problem(
                400, .invalidRequest, "The gzip file is damaged (\(cause)). With curl, send it by --data-binary.")
        }
        output.removeLast(Int(stream.pointee.avail_out))
        return output
    }

    func finish() throws(Problem) {
        guard isBetweenFiles else { throw Problem(400, .invalidRequest, "The gzip file is cut short.") }
    }
}
