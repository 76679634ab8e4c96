import BeckonWire

/// A run of entries that all belong to one person, or to nobody.
struct EntryStream: Equatable {
    /// Names the stream on the phone.
    let key: String
    /// Names it to the server.
    var id: String
    let person: String?
    var hasSession = false
    /// The id of the stream that this one replaced after a restore, which may stand in for a proof.
    var continues: String?
    /// The id of the anonymous stream that this log-in ended. Only the phone knows the order of its streams.
    var follows: String?
    /// Nobody had logged in on this device before.
    var isFirst = false

    var needsSession: Bool { person != nil && !hasSession }

    /// Ids are compared as the server compares them: by their bytes, not as Unicode text.
    func belongs(to id: String?) -> Bool { person.map { Array($0.utf8) } == id.map { Array($0.utf8) } }

    static func randomID() -> String { [UInt8].random(count: 12).hex }
}

/// A `Retry-After`, kept so that a relaunch does not cut it short.
struct Pause: Equatable {
    let start: Timestamp
    let seconds: Double

    func remaining(at now: Timestamp) -> Double { seconds - max(now.seconds(since: start), 0) }
}

/// The message that the person last came from.
struct Origin: Equatable {
    let message: String
    let at: Timestamp

    func message(at now: Timestamp, within seconds: Double) -> String? {
        abs(now.seconds(since: at)) < seconds ? message : nil
    }
}

/// What the SDK remembers that is neither secret nor queued.
struct SavedState: Equatable {
    enum Standing: String, CaseIterable, JSONRepresentable {
        case active, unregistered, revoked
    }

    var destination: String
    /// The same as in ``Secrets`` and in the outbox's marker, unless they were restored apart.
    var installation: String
    var standing = Standing.active
    var deviceID: String?
    var revision: Int64 = 0
    /// Numbers the block of sequences that was last taken.
    var epoch: Int64 = 0
    /// Streams that the device has left, oldest first.
    var earlier: [EntryStream] = []
    var current = EntryStream(person: nil)
    var hasLoggedIn = false
    var consent: Bool?
    var owesWithdrawal = false
    var hasSentWithdrawal = false
    var pushEnabled: Bool?
    var pause: Pause?
    var origin: Origin?
    var settings = SDKSettings()
    /// What the app last gave to `setUnreadCount`.
    var appUnreadCount = 0
    var dropped = 0
    var refused = 0

    var streams: [EntryStream] { earlier + [current] }

    var isRecording: Bool { standing == .active && consent != false }

    mutating func startStream(for person: String?) {
        current.continues = nil
        earlier.append(current)
        var next = EntryStream(person: person)
        if person != nil {
            // The server makes the same check, but may not have heard of these log-ins yet.
            let isShared = earlier.contains { $0.person != nil && !$0.belongs(to: person) }
            next.follows = current.person == nil && !isShared ? current.id : nil
            next.isFirst = !hasLoggedIn
            hasLoggedIn = true
        }
        current = next
    }

    /// Starts a new stream for the same person, as the server may have seen more of this one than the phone recalls.
    mutating func renewStream() {
        let voucher = current.hasSession ? current.id : current.continues
        startStream(for: current.person)
        current.continues = voucher
    }

    mutating func update(_ key: String, _ change: (inout EntryStream) -> Void) {
        if current.key == key { change(&current) }
        if let index = earlier.firstIndex(where: { $0.key == key }) { change(&earlier[index]) }
    }

    /// The key of a stream that can upload without a proof.
    mutating func streamForReceipts() -> String {
        guard current.needsSession else { return current.key }
        if let anonymous = earlier.last(where: { $0.person == nil }) { return anonymous.key }
        let stream = EntryStream(person: nil)
        earlier.append(stream)
        return stream.key
    }

    /// Sessions belong to a device, so another one starts without any.
    mutating func becomeDevice(_ id: String?) {
        deviceID = id
        for stream in streams {
            update(stream.key) {
                $0.hasSession = false
                $0.continues = nil
            }
        }
    }

    /// The state of a new, anonymous device that keeps the person's choices and the counts.
    func afresh(destination: String, installation: String) -> SavedState {
        var next = SavedState(destination: destination, installation: installation)
        next.epoch = epoch
        next.consent = consent
        next.pushEnabled = pushEnabled
        next.dropped = dropped
        next.refused = refused
        return next
    }
}

extension EntryStream {
    init(person: String?) {
        let id = Self.randomID()
        self.init(key: id, id: id, person: person)
    }
}

extension EntryStream: JSONReadable, JSONRepresentable {
    init(_ field: JSONField) throws {
        try self.init(
            key: field["key"].text(), id: field["id"].text(), person: field["person"].optional?.text(),
            hasSession: field["has_session"].bool(), continues: field["continues"].optional?.text(),
            follows: field["follows"].optional?.text(), isFirst: field["is_first"].optional?.bool() ?? false)
    }

    var json: JSONValue {
        .compact([
            "key": key, "id": id, "person": person, "has_session": hasSession, "continues": continues,
            "follows": follows, "is_first": isFirst,
        ])
    }
}

extension SavedState: StoredDocument {
    static let name = "state.json"

    init(_ field: JSONField) throws {
        try self.init(destination: field["destination"].text(), installation: field["installation"].text())
        standing = try field["standing"].choice()
        deviceID = try field["device_id"].optional?.text()
        revision = try field["revision"].integer()
        epoch = try field["epoch"].integer(in: 0...(1 << 40))
        earlier = try field["earlier_streams"].elements().map(EntryStream.init)
        current = try EntryStream(field["stream"])
        hasLoggedIn = try field["has_logged_in"].optional?.bool() ?? true
        consent = try field["consent"].optional?.bool()
        owesWithdrawal = try field["owes_withdrawal"].bool()
        hasSentWithdrawal = try field["has_sent_withdrawal"].bool()
        pushEnabled = try field["push_enabled"].optional?.bool()
        pause = try field["pause_start"].optional.map {
            try Pause(start: $0.timestamp(), seconds: field["pause_seconds"].double(in: 0...DeviceClient.longestPause))
        }
        origin = try field["origin"].optional.map { try Origin(message: $0.text(), at: field["origin_at"].timestamp()) }
        settings = try SDKSettings(lenient: field["settings"].value)
        appUnreadCount = try Int(field["app_unread"].optional?.integer(in: 0...Int64(Int32.max)) ?? 0)
        dropped = try Int(field["dropped"].integer())
        refused = try Int(field["refused"].integer())
    }

    var json: JSONValue {
        .compact([
            "destination": destination, "installation": installation, "standing": standing, "device_id": deviceID,
            "revision": revision, "epoch": epoch, "earlier_streams": earlier, "stream": current, "consent": consent,
            "owes_withdrawal": owesWithdrawal, "has_sent_withdrawal": hasSentWithdrawal, "push_enabled": pushEnabled,
            "pause_start": pause?.start,
            "pause_seconds": pause?.seconds, "origin": origin?.message, "origin_at": origin?.at, "dropped": dropped,
            "refused": refused, "settings": settings, "app_unread": appUnreadCount, "has_logged_in": hasLoggedIn,
        ])
    }
}
