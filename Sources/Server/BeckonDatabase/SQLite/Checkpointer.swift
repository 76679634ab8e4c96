import BeckonRuntime
import Dispatch

/// Copies the write-ahead log into the database on another thread, so that writes need not wait for that.
///
/// The log starts over only once all of it is copied, which a busy writer never lets happen. So after two passes in
/// the background, the writer itself copies the little that came during the second.
///
/// A pass starts only when the log holds a commit that no pass has seen. So the log cannot start over just as one
/// begins, a race that can corrupt the database in older releases of SQLite.
struct Checkpointer {
    private static let startingPages = 6_000
    /// With so many the writer waits, as the disk is not keeping up.
    private static let mostPages = 24_000
    private static let backgroundPasses = 2

    private let pass: @Sendable () -> Void
    private let queue = DispatchQueue(label: "database-checkpoint")
    private let running = DispatchGroup()
    private var passes = 0
    private var pages = 0
    private var isIdle = false

    init(path: String) {
        // What a failed pass leaves is the next one's work.
        pass = {
            try? SQLiteConnection(path: path, role: .checkpointer, clock: SystemClock()).run("PRAGMA wal_checkpoint")
        }
    }

    /// A pass that ends during a commit may have copied that commit too, so the next must wait for another.
    mutating func noteBeginning() {
        isIdle = running.wait(timeout: pages < Self.mostPages ? .now() : .distantFuture) == .success
    }

    /// Returns whether the writer should copy the rest now.
    mutating func noteCommit(leaving pages: Int) -> Bool {
        self.pages = pages
        guard isIdle else { return false }
        isIdle = false
        guard pages >= Self.startingPages, passes < Self.backgroundPasses else {
            passes = 0
            return pages >= Self.startingPages
        }
        passes += 1
        queue.async(group: running, execute: pass)
        return false
    }

    func finish() { running.wait() }
}
