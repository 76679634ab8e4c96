import BeckonDatabase
import BeckonWire

/// All that bears on what some runs did for one person, read with a few statements however many runs there are.
///
/// Each device is asked about by itself: given a list of runs and one of devices, PostgreSQL may read each whole run.
struct Evidence {
    private struct OwnDevice {
        let id: Int64
        /// The newest run when it became this person's.
        let afterRun: Int64
        let createdAt: Timestamp
    }

    private struct Push: Hashable {
        let run: Int64
        let device: Int64
    }

    /// Nobody has more; a backend that gives every token one id is explained by the newest.
    private static let maximumDevices = 100

    private let feed: FeedEvidence
    private let knownSince: Timestamp
    private let devices: [OwnDevice]
    private let pruned: Set<Int64>
    private var outcomes: [Int64: [StoredOutcome]] = [:]
    private var receipts: [Push: Set<ReceiptKind>] = [:]
    /// The reason of each push that waits for another try.
    private var retries: [Push: String] = [:]
    /// Where a device that came to this person during a broadcast still stands in it.
    private var oldPlaces: [Push: Place] = [:]

    /// `runs` are for everyone, or name the person.
    /// Read them first: then a push that ends meanwhile is seen to have ended, never to be missing.
    init(of person: Int64, in runs: [Run], app: App, _ reader: Reader, at now: Timestamp) throws {
        let ids = runs.map(\.id)
        knownSince =
            try reader.value("SELECT created_at FROM people WHERE id = \(person)", as: Timestamp.self) ?? app.createdAt
        feed = try FeedEvidence(of: person, knownSince: knownSince, in: ids, reader, at: now)
        pruned = try reader.pruned(among: ids)
        devices = try reader.all(
            """
            SELECT id, after_run, created_at FROM devices WHERE app_id = \(app.id) AND person_id = \(person)
            ORDER BY id DESC LIMIT \(Self.maximumDevices)
            """
        ) { try OwnDevice(id: $0.next(), afterRun: $0.next(), createdAt: $0.next()) }
        try readUnfinished(runs.filter { !$0.state.isFinal }, of: person, reader)

        try reader.forEach(
            """
            SELECT run_id, \(sql: StoredOutcome.columns) FROM outcomes
            WHERE run_id \(in: ids) AND person_id = \(person) LIMIT \(Self.maximumDevices * runs.count)
            """
        ) { try outcomes[$0.next(), default: []].append(StoredOutcome(&$0)) }
        let everyDevice = Set(devices.map(\.id) + outcomes.values.joined().map(\.place.device))
        for device in everyDevice {
            try reader.forEach("SELECT run_id, kind FROM receipts WHERE run_id \(in: ids) AND device_id = \(device)") {
                row in
                let push = try Push(run: row.next(), device: device)
                try receipts[push, default: []].insert(row.next())
            }
        }
    }

    private mutating func readUnfinished(_ runs: [Run], of person: Int64, _ reader: Reader) throws {
        let broadcasts = Set(runs.filter(\.isBroadcast).map(\.id))
        for device in devices.map(\.id) where !runs.isEmpty {
            let pushes: SQL = "run_id \(in: runs.map(\.id)) AND device_id = \(device)"
            try reader.forEach("SELECT run_id, person_id, reason FROM retries WHERE \(sql: pushes)") { row in
                let push = try Push(run: row.next(), device: device)
                // A broadcast's retry goes to whoever has the device by then.
                if try row.next(Int64.self) == person || broadcasts.contains(push.run) {
                    retries[push] = try row.next()
                }
            }
            try reader.forEach("SELECT run_id, person_id FROM moves WHERE \(sql: pushes)") { row in
                let push = try Push(run: row.next(), device: device)
                oldPlaces[push] = try Place(person: row.next(), device: device)
            }
        }
    }

    /// `run` is one of those that were read.
    func explain(_ run: Run) -> Explanation {
        if pruned.contains(run.id) { return .pruned }
        // An inbox or in-app part is the person's, whatever devices they have.
        if feed.unpublished.contains(run.id), let held = Explanation([Fate(awaiting: run, retry: nil)]) { return held }
        var pushes = fates(in: run)
        let others = feed.fates(in: run.id)
        if run.endedWithoutPush, let explanation = Explanation([], beside: others) { return explanation }
        if pushes.isEmpty, !others.isEmpty {
            let noDevice = Fate(verdict: .notDelivered, clause: "had no device of this person's to go to")
            pushes = [feed.earlier.contains(run.id) ? .beforeJoining : noDevice]
        }
        return Explanation(pushes, beside: others) ?? absence(from: run)
    }

    private func fates(in run: Run) -> [Fate] {
        func heard(from device: Int64) -> Fate? { receipts[Push(run: run.id, device: device)].flatMap(Fate.init) }
        let ended = outcomes[run.id] ?? []
        var others = devices.filter { device in !ended.contains { $0.place.device == device.id } }

        let fates = ended.map { outcome -> Fate in
            if let fate = heard(from: outcome.place.device) { return fate }
            // When the SDK takes over from an imported device, the same phone answers under a new number.
            let isGone = outcome.result == .accepted && !devices.contains { $0.id == outcome.place.device }
            let heir = isGone ? others.firstIndex { $0.createdAt >= run.startedAt && heard(from: $0.id) != nil } : nil
            return heir.flatMap { heard(from: others.remove(at: $0).id) } ?? Fate(outcome, in: run)
        }
        return fates
            + others.compactMap { device in
                let push = Push(run: run.id, device: device.id)
                let isAhead = oldPlaces[push].map { $0 > run.cursor } ?? false
                guard device.afterRun < run.id || isAhead || retries[push] != nil else { return nil }
                // A phone can answer before its outcome is committed.
                return heard(from: device.id) ?? (run.state == .done ? nil : Fate(awaiting: run, retry: retries[push]))
            }
    }

    /// The run was for this person, and has found no device of theirs.
    private func absence(from run: Run) -> Explanation {
        if run.isBroadcast, knownSince > run.startedAt || feed.earlier.contains(run.id) {
            return Explanation(
                verdict: .notTargeted, sentence: "This person joined only after the message was posted.",
                cure: Explanation.sendAgain)
        }
        guard devices.isEmpty else {
            return Explanation(
                verdict: .notDelivered,
                sentence:
                    "This person installed the app or logged in on their device only after the message was posted.",
                cure: Explanation.sendAgain)
        }
        return Explanation(
            verdict: .notDelivered,
            sentence: run.state == .done
                ? "This person had no device when the message was sent, and has none now."
                : "This person has no device for the message to go to.",
            cure: "Ask them to open the app and log in, and then send it again.")
    }
}
