import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

/// Accepts a message: once this has answered 202, the message is on disk and will be sent, or waits for approval.
func postMessage(_ call: Call, _ app: App) async throws -> Response {
    let key = try call.request.headers["idempotency-key"].map {
        try JSONField($0.json, path: "Idempotency-Key").string()
    }
    let request = try await MessageRequest(call.body(), at: call.now)
    let content = request.content
    // Counting a large audience takes a while, so it is kept out of the write.
    let (addressees, people, settings) = try await call.database.read { reader in
        let addressees = try Addressees(request.addressing, in: app.id, reader)
        return try (
            addressees, content.feed.parts.isEmpty ? 0 : addressees.countPeople(reader), reader.settings(of: app.id)
        )
    }
    let now = call.now

    let id = try await call.database.write { transaction in
        if let key, let earlier = try transaction.message(postedWith: key, like: request, in: app) { return earlier }
        try content.checkSendable(under: settings.sdk, at: now)
        let message: Int64 = try transaction.required(
            """
            INSERT INTO messages (
                public_id, app_id, audience, content, unknown_people, idempotency_key, request_digest, created_at, name,
                is_test, author_name, author_user)
            VALUES (\(request.publicID), \(app.id), \(addressees.summary), \(request.storedContent),
                \(addressees.unknownPeople.json), \(key), \(request.digest), \(now), \(request.name), \(request.isTest),
                \(call.caller.name), \(call.caller.user?.publicID))
            RETURNING id
            """)
        let run = try transaction.startRun(
            of: message, in: app.id, for: addressees.people, devices: addressees.devices, at: now)
        try transaction.stage(content.feed, of: run, in: app.id, people: people, isBroadcast: addressees.people == nil)
        if let limit = call.approvalLimit(exceededBy: addressees, under: settings) {
            try transaction.pause(run, .forApproval(devices: addressees.devices, limit: limit))
        } else {
            try transaction.send(content, of: run, at: now)
        }
        if call.caller.user != nil {
            try transaction.audit(
                call, in: app, subject: request.publicID,
                details: .compact(["name": request.name, "test": request.isTest, "devices": addressees.devices]))
        }
        return request.publicID
    }
    if id == request.publicID {
        call.services.log.info("message accepted", ["app": app.publicID, "id": id, "devices": addressees.devices])
    }
    var response = Response.json(.of(["id": id]), status: 202)
    response.headers["Location"] = "/v1/apps/\(app.publicID)/messages/\(id)"
    return response
}

/// Answers how many a message would go to, if it were posted now by this caller.
func measureAudience(_ call: Call, _ app: App) async throws -> Response {
    let body = try await call.body()
    try body.allow(only: ["to"])
    let addressing = try Addressing(body["to"])
    let size = try await call.database.read { reader in
        let addressees = try Addressees(addressing, in: app.id, reader)
        return try JSONValue.of([
            "people": addressees.countPeople(reader), "devices": addressees.devices,
            "reachable": addressees.countReachable(reader), "unknown_people": addressees.unknownPeople,
            "needs_approval": call.approvalLimit(exceededBy: addressees, under: reader.settings(of: app.id)) != nil,
        ])
    }
    return .json(size)
}

/// Answers the body that would post a message again.
func recallRequest(_ call: Call, _ app: App) async throws -> Response {
    let request = try await call.database.read { reader in
        let run = try reader.run(of: call["message"], in: app).id
        return try reader.first(
            """
            SELECT m.content, m.name, m.is_test, m.unknown_people, r.is_broadcast
            FROM runs r JOIN messages m ON m.id = r.message_id WHERE r.id = \(run)
            """
        ) { row in
            var members = try row.next(JSONValue.self).object ?? [:]
            members["name"] = try row.next(String?.self)?.json
            members["test"] = try row.next() ? true : nil
            let unknown = try row.next(JSONValue.self).array ?? []
            members["to"] =
                try row.next() ? ["everyone": true] : ["people": .array(reader.names(ofPeopleIn: run) + unknown)]
            return JSONValue.object(members)
        }
    }
    return .json(request ?? .null)
}

extension Transaction {
    /// Lets a run go. Its inbox and in-app parts commit with this, so before any push can point at them.
    func send(_ content: MessageContent, of run: Int64, at now: Timestamp) throws {
        let leftOut = try publish(content.feed, of: run, at: now)
        guard content.push == nil else { return }
        try skipDevices(of: leftOut, in: run, at: now)
        try finish(run, as: .done, at: now)
    }

    /// Records what the dispatcher would for a push, but leaves the app's daily counts of pushes alone.
    private func skipDevices(of lacking: [Int64: String], in run: Int64, at now: Timestamp) throws {
        guard !lacking.isEmpty else { return }
        let app = try lockRun(run).appID
        let devices: [(person: Int64, id: Int64)] = try all(
            "SELECT person_id, id FROM devices WHERE app_id = \(app) AND person_id \(in: lacking.keys) AND after_run < \(run)"
        ) { try ($0.next(), $0.next()) }
        guard !devices.isEmpty else { return }
        var rows = Rows()
        for (person, device) in devices {
            rows.append(run, person, device, Outcome.Result.skipped, Outcome.missingValue, lacking[person], now)
        }
        try insert(into: "outcomes (run_id, person_id, device_id, result, reason, detail, at)", rows)
        try queueWebhooks(
            forOutcomesOf: devices.map { Target(person: $0, device: $1, attempts: 0) }, run: run, in: app, at: now)
        try execute("UPDATE runs SET skipped = \(devices.count) WHERE id = \(run)")
        try execute(
            """
            INSERT INTO run_counts (run_id, measure, reason, at, total)
            VALUES (\(run), \(Measure.skipped), \(Outcome.missingValue), \(now), \(devices.count))
            """)
    }
}

extension Reader {
    fileprivate func message(postedWith key: String, like request: MessageRequest, in app: App) throws -> String? {
        let earlier: (id: String, digest: String)? = try first(
            "SELECT public_id, request_digest FROM messages WHERE app_id = \(app.id) AND idempotency_key = \(key)"
        ) { try ($0.next(), $0.next()) }
        if let earlier, earlier.digest != request.digest {
            throw Problem(
                422, .conflict, "This Idempotency-Key was already used for a different message, \(earlier.id).")
        }
        return earlier?.id
    }

    fileprivate func names(ofPeopleIn run: Int64) throws -> [JSONValue] {
        try all(
            """
            SELECT t.person_id, p.external_id FROM recipients t LEFT JOIN people p ON p.id = t.person_id
            WHERE t.run_id = \(run) ORDER BY t.person_id
            """
        ) { row in
            let key = try PublicID.person(row.next())
            return try .string(row.next(String?.self) ?? key)
        }
    }
}
