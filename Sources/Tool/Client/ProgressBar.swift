import BeckonWire
import Foundation

/// A line on standard error that is drawn again as work goes on. It shows only on a terminal, so logs stay clean.
final class ProgressBar: Sendable {
    private static let cells = 24
    private static let secondsBetweenFrames = 0.08
    private static let clearLine = "\r\u{1B}[K"

    private let isShown = isatty(STDERR_FILENO) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb"
    private let lastFrame = Locked<(label: String, at: Double)?>(nil)

    /// Draws `Sending  ██████░░░░░░  50%  note`. It may be called as often as is handy.
    func show(_ label: String, done: Int, of total: Int, note: String = "") {
        guard isShown else { return }
        let now = ProcessInfo.processInfo.systemUptime
        lastFrame.withLock { last in
            if let last, last.label == label, done < total, now - last.at < Self.secondsBetweenFrames { return }
            last = (label, now)
            let fraction = total > 0 ? min(max(Double(done) / Double(total), 0), 1) : 0
            let full = Int(fraction * Double(Self.cells))
            let bar = String(repeating: "█", count: full) + String(repeating: "░", count: Self.cells - full)
            // A line that wrapped could not be drawn over.
            write(Self.clearLine + "\(label)  \(bar)  \(Int(fraction * 100))%  \(note)".prefix(Self.columns - 1))
        }
    }

    /// Takes the line away. Call it before printing anything else.
    func clear() {
        lastFrame.withLock { last in
            if last != nil { write(Self.clearLine) }
            last = nil
        }
    }

    private func write(_ text: String) { try? FileHandle.standardError.write(contentsOf: Data(text.utf8)) }

    private static var columns: Int {
        var size = winsize()
        return ioctl(STDERR_FILENO, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
    }
}

extension Int {
    /// As in 1,000,000.
    var grouped: String { formatted(.number.locale(Locale(identifier: "en_US"))) }
}
