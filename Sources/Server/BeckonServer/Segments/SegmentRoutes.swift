import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

extension Route {
    private static let rule = Schema.map(.anything).saying(
        "One of `all` or `any` (arrays of rules); `not` (a rule); `attribute`, `person` or `device`, with `is` and "
            + "`value`; `tag`; `topic`; `event`, with any `where`, `at_least` and `at_most`; `message` or `campaign`, "
            + "with `was`. The last three take `within` (seconds), `since` and `until`.")

    private static let segmentBody = Operation.Content.json(.object(["name": .string, "rule": rule]))

    private static let segment = Schema.object([
        "id": .string, "name": .string, "rule": rule, "created_at": .time, "updated_at": .time,
    ])

    private static let segmentSize = Schema.object([
        "people": .integer, "devices": .integer, "reachable": .integer.saying("The active devices."),
        "counted": .number.saying("The share of the app's people that was read: 1, unless the time ran out."),
        "sample": .array(PeopleSearch.summary).saying("The newest members, up to \(sampleSize)."),
    ])

    static let segments: [Route] = [
        .backend(
            "POST", "/segments", for: .senders,
            Operation(
                "createSegment", "Saves a rule under a name.", body: segmentBody, status: 201, reply: .json(segment)),
            createSegment),

        .backend(
            "GET", "/segments", for: .everyone,
            Operation(
                "listSegments", "Lists segments, newest first.", parameters: Paging.parameters,
                reply: .json(Paging.schema("segments", of: segment)))
        ) { call, app in
            let paging = try Paging(call, start: [.max])
            let rows = try await call.database.read {
                try $0.describeSegments(
                    where: """
                        app_id \(in: [app.id]) AND id < \(paging.after[0])
                        ORDER BY app_id DESC, id DESC LIMIT \(paging.rowsToRead)
                        """)
            }
            return paging.response("segments", rows)
        },

        .backend(
            "POST", "/segments/preview", for: .senders,
            Operation(
                "previewSegment", "Counts the people that a rule holds for, and shows some. It saves nothing.",
                body: .json(.object(["rule": rule])), reply: .json(segmentSize))
        ) { call, app in
            let body = try await call.body(limit: largestRuleBytes)
            try body.allow(only: ["rule"])
            return try await measure(
                call.database.read { try RuleReader.read(body["rule"], in: app.id, $0) }, call, app)
        },

        .backend(
            "GET", "/segments/{segment}", for: .everyone,
            Operation("getSegment", "Shows a segment.", reply: .json(segment))
        ) { call, app in
            try await .json(call.database.read { try $0.describeSegment(call["segment"], in: app) })
        },

        .backend(
            "PUT", "/segments/{segment}", for: .senders,
            Operation(
                "updateSegment", "Replaces a segment's name and rule, also for the campaigns that use it.",
                body: segmentBody, reply: .json(segment)), updateSegment),

        .backend(
            "DELETE", "/segments/{segment}", for: .senders,
            Operation("deleteSegment", "Deletes a segment. Messages and campaigns that use it keep its rule.")
        ) { call, app in
            try await call.database.write { transaction in
                let segment = try transaction.segment(named: call["segment"], in: app)
                try transaction.execute("UPDATE segments SET deleted_at = \(call.now) WHERE id = \(segment.id)")
                try transaction.audit(call, in: app, subject: segment.publicID, details: .of(["name": segment.name]))
            }
            return .noContent
        },

        .backend(
            "GET", "/segments/{segment}/count", for: .everyone,
            Operation("countSegment", "Counts a segment's people, and shows some.", reply: .json(segmentSize))
        ) { call, app in
            try await measure(call.database.read { try $0.segment(named: call["segment"], in: app) }.rule, call, app)
        },

        .backend(
            "GET", "/segments/{segment}/people", for: .everyone,
            Operation(
                "listSegmentPeople", "Lists a segment's people, newest first. A page may be short and have a next one.",
                parameters: Paging.parameters, reply: .json(Paging.schema("people", of: PeopleSearch.summary)))
        ) { call, app in
            let paging = try Paging(call, start: [.max])
            let page = try await call.database.scan { reader in
                let membership = try reader.segment(named: call["segment"], in: app).condition(at: call.now)
                let (found, last) = try SegmentMembers(membership: membership, app: app.id)
                    .page(paging.rowsToRead - 1, before: paging.after[0], reader)
                return try JSONValue.of(["people": reader.summarize(people: found), "next": last.map { "\($0)" }])
            }
            return .json(page)
        },
    ]
}

private let largestRuleBytes = 256 << 10
private let sampleSize = 10
/// After this long a count answers with what it has, before a proxy would give up on it.
private let countingSeconds = 25.0

private func createSegment(_ call: Call, _ app: App) async throws -> Response {
    let (name, rule) = try await checkedSegment(call, app)
    let id = PublicID.random("seg")
    let segment = try await call.database.write { transaction in
        try transaction.execute(
            """
            INSERT INTO segments (public_id, app_id, name, rule, created_at, updated_at)
            VALUES (\(id), \(app.id), \(name), \(rule), \(call.now), \(call.now))
            """)
        try transaction.audit(call, in: app, subject: id, details: .of(["name": name]))
        return try transaction.describeSegment(id, in: app)
    }
    return .json(segment, status: 201)
}

private func updateSegment(_ call: Call, _ app: App) async throws -> Response {
    let (name, rule) = try await checkedSegment(call, app)
    let segment = try await call.database.write { transaction in
        let segment = try transaction.segment(named: call["segment"], in: app)
        try transaction.execute(
            "UPDATE segments SET name = \(name), rule = \(rule), updated_at = \(call.now) WHERE id = \(segment.id)")
        try transaction.audit(call, in: app, subject: segment.publicID, details: .of(["name": name]))
        return try transaction.describeSegment(segment.publicID, in: app)
    }
    return .json(segment)
}

private func checkedSegment(_ call: Call, _ app: App) async throws -> (name: String, rule: JSONValue) {
    let body = try await call.body(limit: largestRuleBytes)
    try body.allow(only: ["name", "rule"])
    let (name, rule) = try (body["name"].string(), body["rule"])
    _ = try await call.database.read { try RuleReader.read(rule, in: app.id, $0) }
    return (name, rule.value)
}

private func measure(_ rule: Rule, _ call: Call, _ app: App) async throws -> Response {
    let (clock, now) = (call.services.clock, call.now)
    let deadline = clock.uptime + countingSeconds
    let (count, share) = try await call.database.count(rule, in: app.id, at: now) { clock.uptime < deadline }
    let members = SegmentMembers(membership: rule.membership(at: now), app: app.id)
    let sample = try await call.database.scan {
        try $0.summarize(people: members.sample(sampleSize, from: count.occupied, $0))
    }
    return .json(
        .of([
            "people": count.people, "devices": count.devices, "reachable": count.reachable, "counted": share,
            "sample": sample,
        ]))
}

extension Reader {
    fileprivate func segment(named id: String, in app: App) throws -> Segment {
        guard let segment = try segment(where: "public_id = \(id) AND app_id = \(app.id) AND deleted_at IS NULL") else {
            throw Problem.missing("segment", id)
        }
        return segment
    }

    fileprivate func describeSegment(_ id: String, in app: App) throws -> JSONValue {
        guard let row = try describeSegments(where: "public_id = \(id) AND app_id = \(app.id)").first else {
            throw Problem.missing("segment", id)
        }
        return row.item
    }

    fileprivate func describeSegments(where condition: SQL) throws -> [(key: Paging.Key, item: JSONValue)] {
        try all(
            """
            SELECT id, public_id, name, rule, created_at, updated_at FROM segments
            WHERE deleted_at IS NULL AND \(sql: condition)
            """
        ) { row in
            try (
                [row.next()],
                .of([
                    "id": row.next(String.self), "name": row.next(String.self), "rule": row.next(JSONValue.self),
                    "created_at": row.next(Timestamp.self), "updated_at": row.next(Timestamp.self),
                ])
            )
        }
    }
}
