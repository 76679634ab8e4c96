import BeckonDatabase
import BeckonHTTP
import BeckonWire

extension Route {
    private static let eventID = Schema.string.optional.saying(
        "Your id for it. A later event with the same person, name and id is not stored.")

    static let events: [Route] = [
        .backend(
            "POST", "/people/{person_id}/events",
            Operation(
                "postEvent", "Stores something that a person did, creating the person if need be.",
                body: .json(
                    .object([
                        "name": .string, "properties": .map(.anything).optional, "at": .time.optional, "id": eventID,
                    ])), reply: .json(.object(["stored": .integer, "repeated": .integer])))
        ) { call, app in
            let body = try await call.body()
            try body.allow(only: BackendEvent.fields)
            let person = JSONField(call["person_id"].json, path: "person_id")
            let event = try BackendEvent(body, of: person, arrivingAt: call.now)
            let (stored, unknown) = try await call.database.write { try $0.store([event], in: app.id, at: call.now) }
            guard unknown.isEmpty else { throw Problem.missing("person", event.person) }
            return .json(.of(["stored": stored, "repeated": 1 - stored]))
        },

        .backend(
            "POST", "/events",
            Operation(
                "postEvents", "Stores up to \(mostEventsInBulk) events together. A bad one is refused alone.",
                body: .json(
                    .object([
                        "events": .array(
                            .anything.saying("`person_id` and `name`, with any `properties`, `at` and `id`."))
                    ])),
                reply: .json(
                    .object([
                        "stored": .integer, "repeated": .integer,
                        "errors": .array(.object(["index": .integer, "field": .string, "detail": .string])),
                    ]))), postEvents),

        .backend(
            "GET", "/events/names", for: .everyone,
            Operation(
                "listEventNames", "Lists the names that events have had, in order of name.",
                parameters: Paging.parameters, reply: .json(Paging.schema("events", of: .object(["name": .string])))),
            listEventNames),
    ]
}

private let mostEventsInBulk = 1_000

private func postEvents(_ call: Call, _ app: App) async throws -> Response {
    let body = try await call.body(limit: 4 << 20)
    try body.allow(only: ["events"])
    var (events, errors) = ([(index: Int, event: BackendEvent)](), [Int: FieldError]())
    let now = call.now
    for (index, field) in try body["events"].elements(maximum: mostEventsInBulk).enumerated() {
        do {
            try field.allow(only: ["person_id"] + BackendEvent.fields)
            try events.append((index, BackendEvent(field, of: field["person_id"], arrivingAt: now)))
        } catch let error as FieldError {
            errors[index] = error
        }
    }
    let told = events.map(\.event)
    let (stored, unknown) = try await call.database.write(told.count > 100 ? .bulk : .interactive) {
        try $0.store(told, in: app.id, at: now)
    }
    let homeless = events.filter { unknown.contains($0.event.person) }.map(\.index)
    for index in homeless { errors[index] = FieldError("events[\(index)].person_id", "is a key that names nobody") }
    let refusals = errors.sorted { $0.key < $1.key }.map { index, error in
        JSONValue.of(["index": index, "field": error.path, "detail": error.description])
    }
    return .json(.of(["stored": stored, "repeated": told.count - homeless.count - stored, "errors": refusals]))
}

private func listEventNames(_ call: Call, _ app: App) async throws -> Response {
    let paging = try Paging(call, start: [0])
    let rows = try await call.database.read { reader in
        try reader.all(
            """
            SELECT id, name FROM event_names WHERE app_id = \(app.id)
                AND name > COALESCE((SELECT name FROM event_names WHERE id = \(paging.after[0]) AND app_id = \(app.id)), '')
            ORDER BY name LIMIT \(paging.rowsToRead)
            """
        ) { try ([$0.next(Int64.self)], JSONValue.of(["name": $0.next(String.self)])) }
    }
    return paging.response("events", rows)
}
