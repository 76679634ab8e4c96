import BeckonDatabase
import BeckonHTTP
import BeckonWire

extension Route {
    private static let attribute = Schema.object([
        "name": .string, "type": .choice(AttributeType.self).orNull.saying("Null if it takes any value."),
        "server_only": .bool.saying("Whether devices are kept from setting and reading it."),
    ])

    static let attributes: [Route] = [
        .backend(
            "GET", "/attributes", for: .everyone,
            Operation(
                "listAttributes", "Lists the attributes that are declared or have been used, in order of name.",
                parameters: Paging.parameters, reply: .json(Paging.schema("attributes", of: attribute)))
        ) { call, app in
            try await listNames(
                "attributes", in: "attribute_names", with: attributeColumns, call, app, describeAttribute)
        },

        .backend(
            "PUT", "/attributes/{name}",
            Operation(
                "declareAttribute", "Declares an attribute. Values that are already stored stay as they are.",
                body: .json(
                    .object(["type": .choice(AttributeType.self).orNull.optional, "server_only": .bool.optional])),
                reply: .json(attribute)), declareAttribute),

        .backend(
            "GET", "/tags", for: .everyone,
            Operation(
                "listTags", "Lists the tags that people have been given, in order of name.",
                parameters: Paging.parameters, reply: .json(Paging.schema("tags", of: .object(["name": .string]))))
        ) { call, app in
            try await listNames("tags", in: "tag_names", with: "name", call, app) {
                try .of(["name": $0.next(String.self)])
            }
        },
    ]
}

private let attributeColumns: SQL = "name, type, is_server_only"

@Sendable private func describeAttribute(_ row: inout Row) throws -> JSONValue {
    let (name, type) = try (row.next(String.self), row.next(AttributeType?.self))
    return try .of([
        "name": name, "type": AttributeRules().type(of: name) ?? type, "server_only": row.next(Bool.self),
    ])
}

private func listNames(
    _ list: String, in table: SQL, with columns: SQL, _ call: Call, _ app: App,
    _ describe: @escaping @Sendable (inout Row) throws -> JSONValue
) async throws -> Response {
    let paging = try Paging(call, start: [0])
    let rows = try await call.database.read { reader in
        let last = try reader.value(
            "SELECT name FROM \(sql: table) WHERE id = \(paging.after[0]) AND app_id = \(app.id)", as: String.self)
        return try reader.all(
            """
            SELECT id, \(sql: columns) FROM \(sql: table) WHERE app_id = \(app.id) AND name > \(last ?? "")
            ORDER BY name LIMIT \(paging.rowsToRead)
            """
        ) { try ([$0.next(Int64.self)], describe(&$0)) }
    }
    return paging.response(list, rows)
}

private func declareAttribute(_ call: Call, _ app: App) async throws -> Response {
    let name = call["name"]
    guard name.isAttributeName else { throw FieldError("name", "must be 1 to 64 letters, digits, _ or -") }
    let body = try await call.body()
    try body.allow(only: ["type", "server_only"])
    let type = try body["type"].optional?.choice(AttributeType.self)
    let isServerOnly = try body["server_only"].optional?.bool() ?? false
    guard name != AttributeRules.phoneNumber || type ?? .string == .string else {
        throw FieldError("type", "must be string for a phone number, which keeps its leading zeros that way")
    }
    let declared = try await call.database.write { transaction in
        try transaction.audit(call, in: app, subject: name, details: .of(["type": type, "server_only": isServerOnly]))
        return try transaction.first(
            """
            INSERT INTO attribute_names (app_id, name, type, is_server_only)
            VALUES (\(app.id), \(name), \(type), \(isServerOnly))
            ON CONFLICT (app_id, name) DO UPDATE SET type = excluded.type, is_server_only = excluded.is_server_only
            RETURNING \(sql: attributeColumns)
            """, describeAttribute)
    }
    return .json(declared ?? .null)
}
