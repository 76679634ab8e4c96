import BeckonDatabase
import BeckonWire

/// What an app has declared about its attributes. One that is not declared takes any value, from anyone.
struct AttributeRules: Sendable {
    /// Always text, as a number would lose its leading zeros.
    static let phoneNumber = "phone_number"

    var types: [String: AttributeType] = [:]
    var serverOnly: Set<String> = []

    func type(of name: String) -> AttributeType? { name == Self.phoneNumber ? .string : types[name] }

    /// The changes as they are to be stored. The error names the first attribute at fault.
    func checked(_ changes: [String: JSONValue], fromDevice: Bool) throws(FieldError) -> [String: JSONValue] {
        let (accepted, refusal) = sifted(changes, fromDevice: fromDevice)
        if let refusal { throw refusal }
        return accepted
    }

    /// The changes that keep to the rules, and what is wrong with the first of the others.
    func sifted(_ changes: [String: JSONValue], fromDevice: Bool) -> (
        accepted: [String: JSONValue], refusal: FieldError?
    ) {
        var accepted = changes
        var refusals: [FieldError] = []
        for (name, value) in changes {
            if fromDevice, serverOnly.contains(name) {
                accepted[name] = nil
                refusals.append(FieldError("attributes.\(name)", "is server-only, so a device cannot set it"))
            } else if value != .null, let type = type(of: name) {
                accepted[name] = type.stored(value)
                if accepted[name] == nil { refusals.append(Self.mismatch(of: name, with: type)) }
            }
        }
        return (accepted, refusals.min { $0.path < $1.path })
    }

    /// What a cell of a file means. Text stays text unless a type is declared.
    func value(fromText text: String, named name: String) throws(FieldError) -> JSONValue {
        guard let type = type(of: name) else { return .string(text) }
        guard let value = type.value(fromText: text) else { throw Self.mismatch(of: name, with: type) }
        return value
    }

    private static func mismatch(of name: String, with type: AttributeType) -> FieldError {
        FieldError("attributes.\(name)", "must be \(type.expectation)")
    }
}

extension Reader {
    func attributeRules(of app: Int64) throws -> AttributeRules {
        var rules = AttributeRules()
        try forEach(
            """
            SELECT name, type, is_server_only FROM attribute_names
            WHERE app_id = \(app) AND (type IS NOT NULL OR is_server_only = 1)
            """
        ) { row in
            let name: String = try row.next()
            rules.types[name] = try row.next(AttributeType?.self)
            if try row.next(Bool.self) { rules.serverOnly.insert(name) }
        }
        return rules
    }
}
