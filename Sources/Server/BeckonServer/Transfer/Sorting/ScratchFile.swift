import BeckonWire
import Foundation

/// A file without a name, so that it goes with its last reference or with the process.
final class ScratchFile: Sendable {
    private let descriptor: Int32

    init(in folder: URL) throws {
        var path = Array(folder.appendingPathComponent("import-XXXXXX").path.utf8CString)
        descriptor = mkstemp(&path)
        guard descriptor >= 0, unlink(path) == 0 else { throw Self.failure() }
    }

    deinit { if descriptor >= 0 { close(descriptor) } }

    func write(_ bytes: [UInt8], at offset: Int) throws {
        var done = 0
        while done < bytes.count {
            let count = bytes[done...].withUnsafeBytes {
                pwrite(descriptor, $0.baseAddress, $0.count, off_t(offset + done))
            }
            guard count > 0 else { throw Self.failure() }
            done += count
        }
        // Left to pile up, the whole file would reach the disk at once, and hold up the database's commits.
        guard fsync(descriptor) == 0 else { throw Self.failure() }
    }

    func read(_ range: Range<Int>) throws -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: range.count)
        guard pread(descriptor, &bytes, range.count, off_t(range.lowerBound)) == range.count else {
            throw Self.failure()
        }
        return bytes
    }

    private static func failure() -> Problem {
        Problem(
            503, .unavailable,
            "The server cannot sort the file in its data folder: \(String(cString: strerror(errno))).",
            retryAfter: 60)
    }
}
