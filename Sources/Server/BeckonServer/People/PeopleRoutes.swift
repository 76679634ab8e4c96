import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire
import Foundation

extension Route {
    private static let person = Schema.object([
        "key": .string.saying("Beckon's id, which also stands in paths for an anonymous person."),
        "person_id": .string.orNull, "attributes": .map(.anything), "tags": .array(.string), "created_at": .time,
    ])

    private static let event = Schema.object([
        "name": .string, "properties": .map(.anything), "at": .time, "device_id": .string.orNull,
        "id": .string.orNull.saying("The one that a backend gave it."),
        "message_id": .string.orNull.saying("The message that the person last came from, or that a receipt is for."),
    ])

    private static func change(withID id: Schema) -> Schema {
        .object([
            "person_id": id, "attributes": .map(.anything).optional.saying("A null removes an attribute."),
            "add_tags": .array(.string).optional, "remove_tags": .array(.string).optional,
        ])
    }

    static let people: [Route] = [
        .backend(
            "GET", "/people", for: .everyone,
            Operation(
                "listPeople", "Lists people, newest first, or searches them.",
                parameters: Paging.parameters + [
                    .init("q", .string, "An id, key, device id or token, or words of an id or of attribute values.")
                ], reply: .json(PeopleSearch.schema)), listPeople),

        .backend(
            "POST", "/people",
            Operation(
                "updatePeople", "Changes or creates up to \(mostPeopleAtOnce) people. A bad item is refused alone.",
                body: .json(.object(["people": .array(change(withID: .string))])),
                reply: .json(
                    .object(["updated": .integer, "errors": .array(.object(["index": .integer, "reason": .string]))]))),
            updatePeople),

        .backend(
            "GET", "/people/{person_id}", for: .everyone,
            Operation("getPerson", "Shows a person.", reply: .json(person))
        ) {
            call, app in
            try await .json(
                call.database.read { try $0.describePerson($0.personID(named: call["person_id"], in: app.id)) })
        },

        .backend(
            "PATCH", "/people/{person_id}",
            Operation(
                "updatePerson", "Changes attributes, tags or the id, creating the person if need be.",
                body: .json(change(withID: .string.optional.saying("A new id, which nobody else may have."))),
                reply: .json(person)), updatePerson),

        .backend(
            "DELETE", "/people/{person_id}",
            Operation("erasePerson", "Erases a person, their devices and all that is kept about them, for good.")
        ) { call, app in
            try await call.database.write { transaction in
                let id = try transaction.personID(named: call["person_id"], in: app.id)
                try transaction.erase(id, in: app.id, at: call.now)
                try transaction.audit(call, in: app, subject: PublicID.person(id))
            }
            return .noContent
        },

        .backend(
            "GET", "/people/{person_id}/export",
            Operation(
                "exportPerson", "Gives all that is kept about a person, with a member for each feature.",
                reply: .json(.map(.anything))), exportPerson),

        .backend(
            "GET", "/people/{person_id}/events", for: .everyone,
            Operation(
                "listEvents", "Lists a person's events, newest first.",
                parameters: Paging.parameters + [.init("name", .string, "Only events with this name.")],
                reply: .json(Paging.schema("events", of: event))), listEvents),
    ]
}

private let mostPeopleAtOnce = 1000
/// So that other writes get their turn.
private let peoplePerWrite = 100

private func listPeople(_ call: Call, _ app: App) async throws -> Response {
    let paging = try Paging(call, start: [0, .max])
    let typed = call.request.query["q", default: ""].trimmingCharacters(in: .whitespacesAndNewlines)
    let text = try typed.isEmpty ? nil : JSONField(typed.json, path: "q").string(maximumBytes: 4096)
    return try await call.database.read { try PeopleSearch(text: text, app: app.id, paging: paging, reader: $0).page() }
}

private func updatePerson(_ call: Call, _ app: App) async throws -> Response {
    let name = try JSONField(call["person_id"].json, path: "person_id").personID()
    let body = try await call.body()
    let change = try PersonChange(body)
    let newID = try body["person_id"].optional?.personID()
    let person = try await call.database.write { transaction in
        // A repeat of a change of id must not create the old one again.
        if let newID, newID != name { _ = try transaction.personID(named: name, in: app.id) }
        let id = try change.apply(
            to: name, in: app.id, by: transaction.attributeRules(of: app.id), transaction, at: call.now)
        if let newID, try transaction.changeExternalID(of: id, to: newID, in: app.id) {
            try transaction.audit(call, as: "changePersonID", in: app, subject: PublicID.person(id))
        }
        if call.caller.user != nil, change.summary != [:] {
            try transaction.audit(call, in: app, subject: PublicID.person(id), details: change.summary)
        }
        return try transaction.describePerson(id)
    }
    return .json(person)
}

private func updatePeople(_ call: Call, _ app: App) async throws -> Response {
    let body = try await call.body(limit: 4 * Call.maximumBodyBytes)
    try body.allow(only: ["people"])
    let items = try body["people"].elements(maximum: mostPeopleAtOnce)
    var errors: [JSONValue] = []
    for start in stride(from: 0, to: items.count, by: peoplePerWrite) {
        errors += try await call.database.write(.bulk) { transaction in
            let rules = try transaction.attributeRules(of: app.id)
            if start == 0, call.caller.user != nil {
                try transaction.audit(call, in: app, subject: nil, details: .of(["people": items.count]))
            }
            return try items.indices.dropFirst(start).prefix(peoplePerWrite).compactMap { index -> JSONValue? in
                guard items[index].value.object != nil else {
                    return .of(["index": index, "reason": "The item must be an object."])
                }
                do {
                    let item = JSONField(items[index].value)
                    try PersonChange(item).apply(
                        to: item["person_id"].personID(), in: app.id, by: rules, transaction, at: call.now)
                    return nil
                } catch let error as FieldError {
                    return .of(["index": index, "reason": error.description])
                } catch let problem as Problem {
                    return .of(["index": index, "reason": problem.detail])
                }
            }
        }
    }
    return .json(.of(["updated": items.count - errors.count, "errors": errors]))
}

private func exportPerson(_ call: Call, _ app: App) async throws -> Response {
    let (key, export) = try await call.database.scan { reader in
        let id = try reader.personID(named: call["person_id"], in: app.id)
        return try (PublicID.person(id), reader.export(id, in: app.id, at: call.now))
    }
    try await call.database.write { try $0.audit(call, in: app, subject: key) }
    var response = Response.json(export)
    response.headers["Content-Disposition"] = "attachment; filename=\"\(key).json\""
    return response
}

private func listEvents(_ call: Call, _ app: App) async throws -> Response {
    let paging = try Paging(call, start: [.max, .max])
    let before: SQL = "\(paging.after[0]), \(paging.after[1])"
    // As a range, the name is part of an order that only `events_by_name` has.
    let walk: SQL =
        if let name = try call.query("name")?.string() {
            "name >= \(name) AND (name, at, id) < (\(name), \(sql: before)) ORDER BY name DESC, at DESC, id DESC"
        } else {
            "(at, id) < (\(sql: before)) ORDER BY at DESC, id DESC"
        }
    let rows = try await call.database.read { reader in
        let person = try reader.personID(named: call["person_id"], in: app.id)
        return try reader.events(where: "person_id = \(person) AND \(sql: walk) LIMIT \(paging.rowsToRead)")
    }
    return paging.response("events", rows)
}

extension JSONField {
    fileprivate func personID() throws -> String { try string(maximumBytes: DeviceAPI.maximumPersonIDBytes) }
}

extension Reader {
    /// As the API shows them.
    func events(where condition: SQL) throws -> [(key: Paging.Key, item: JSONValue)] {
        try all("SELECT at, id, name, properties, device_id, message, external_id FROM events WHERE \(sql: condition)")
        { row in
            let at: Timestamp = try row.next()
            return try (
                [at.milliseconds, row.next()],
                JSONValue.of([
                    "name": row.next(String.self), "properties": row.next(JSONValue.self), "at": at,
                    "device_id": row.next(Int64?.self).map(PublicID.device), "message_id": row.next(String?.self),
                    "id": row.next(String?.self),
                ])
            )
        }
    }

    func describePerson(_ id: Int64) throws -> JSONValue {
        let tags = try tags(of: id)
        let person = try first("SELECT external_id, attributes, created_at FROM people WHERE id = \(id)") { row in
            try JSONValue.of([
                "key": PublicID.person(id), "person_id": row.next(String?.self), "attributes": row.next(JSONValue.self),
                "created_at": row.next(Timestamp.self), "tags": tags,
            ])
        }
        guard let person else { throw Problem.missing("person", PublicID.person(id)) }
        return person
    }
}
