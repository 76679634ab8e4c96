import BeckonWire

/// A JSON Schema, for the OpenAPI document.
struct Schema: Sendable, JSONRepresentable {
    private var keywords: [String: JSONValue]
    private var isRequired = true

    private init(_ keywords: [String: JSONValue]) { self.keywords = keywords }

    var json: JSONValue { .object(keywords) }

    static let anything = Schema([:])
    static let string = Schema(["type": "string"])
    static let integer = Schema(["type": "integer"])
    static let number = Schema(["type": "number"])
    static let bool = Schema(["type": "boolean"])
    static let time = Schema(["type": "string", "format": "date-time"])
    /// A ``LocalizedText``.
    static let text = Schema.either(.string, .map(.string))

    static func choice<Choice: RawRepresentable<String> & CaseIterable>(_: Choice.Type) -> Schema {
        Schema(["type": "string", "enum": Choice.allCases.map(\.rawValue).json])
    }

    static func array(_ item: Schema) -> Schema { Schema(["type": "array", "items": item.json]) }

    /// An object whose members have any names.
    static func map(_ value: Schema) -> Schema { Schema(["type": "object", "additionalProperties": value.json]) }

    static func object(_ members: KeyValuePairs<String, Schema>) -> Schema {
        Schema([
            "type": "object", "properties": Dictionary(uniqueKeysWithValues: members.map { ($0, $1) }).json,
            "required": members.filter(\.value.isRequired).map(\.key).json,
        ])
    }

    /// This object with the members of another too.
    func extended(by other: Schema) -> Schema {
        var schema = self
        let (mine, theirs) = (keywords["properties"]?.object ?? [:], other.keywords["properties"]?.object ?? [:])
        schema.keywords["properties"] = .object(mine.merging(theirs) { _, new in new })
        schema.keywords["required"] = .array([self, other].flatMap { $0.keywords["required"]?.array ?? [] })
        return schema
    }

    /// This object with none of its members required.
    var partial: Schema {
        var schema = self
        schema.keywords["required"] = []
        return schema
    }

    static func either(_ choices: Schema...) -> Schema { Schema(["anyOf": choices.json]) }

    var orNull: Schema { .either(self, Schema(["type": "null"])) }

    /// As a member of an object, this may be left out.
    var optional: Schema {
        var schema = self
        schema.isRequired = false
        return schema
    }

    func saying(_ description: String) -> Schema {
        var schema = self
        schema.keywords["description"] = .string(description)
        return schema
    }
}
