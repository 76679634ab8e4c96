import BeckonWire

/// The server's rules for what an app passes in, applied before anything is stored.
package enum InputRules {
    /// Well inside what the server parses, as one value too deep would spoil the whole upload around it.
    static let maximumDepth = 32

    package static func check(personID: String) throws(BeckonError) {
        try check("person", .string(personID)) { try $0.string(maximumBytes: DeviceAPI.maximumPersonIDBytes) }
    }

    package static func check(eventName name: String) throws(BeckonError) {
        try check("name", .string(name)) { field in
            guard !name.hasPrefix("beckon.") else { throw field.invalid("must not start with \"beckon.\"") }
            return try field.string(maximumBytes: DeviceAPI.maximumEventNameBytes)
        }
    }

    package static func check(properties: [String: JSONValue]) throws(BeckonError) {
        try check("properties", .object(properties)) { field in
            // Most events are far below the limit, which saves encoding them twice.
            if try sizeBound(of: field.value, in: field) > DeviceAPI.maximumPropertiesBytes {
                _ = try field.properties()
            }
        }
    }

    package static func check(attributes: [String: JSONValue]) throws(BeckonError) {
        try check("attributes", .object(attributes)) { field in
            _ = try sizeBound(of: field.value, in: field)
            return try field.attributes()
        }
    }

    package static func check(tags: [String]) throws(BeckonError) {
        try check("tags", tags.json) { try $0.tags() }
    }

    package static func check(topicName name: String) throws(BeckonError) {
        try check("topic", .string(name)) { try $0.topicName() }
    }

    package static func check(firebaseToken token: String) throws(BeckonError) {
        try check("token", .string(token)) { try $0.firebaseToken() }
    }

    static func check(activityTokens tokens: [String: String]) throws(BeckonError) {
        try check("activities", tokens.json) { try $0.activityTokens() }
    }

    static func check(linkCode code: String) throws(BeckonError) {
        try check("", LinkCode(code: code).json, LinkCode.init)
    }

    static func check(proof: String) throws(BeckonError) {
        guard proof.utf8.count > DeviceAPI.maximumProofBytes else { return }
        throw BeckonError(
            .invalidProof, "The proof is \(proof.utf8.count) bytes long; the limit is \(DeviceAPI.maximumProofBytes).")
    }

    static func check(position: Position?, advertisingID: String?) throws(BeckonError) {
        if let position { try check("position", position.json, Position.init) }
        if let advertisingID { try check("advertisingID", .string(advertisingID)) { try $0.string() } }
    }

    private static func check<Read>(
        _ name: String, _ value: JSONValue, _ read: (JSONField) throws -> Read
    ) throws(BeckonError) {
        do { _ = try read(JSONField(value, path: name)) } catch { throw BeckonError(.invalidInput, "\(error)") }
    }

    /// No fewer bytes than `value` takes as JSON. Throws if it is nested too deeply.
    private static func sizeBound(of value: JSONValue, in field: JSONField, depth: Int = 0) throws -> Int {
        guard depth <= maximumDepth else { throw field.invalid("is nested deeper than \(maximumDepth) levels") }
        return switch value {
        case .string(let text): 6 * text.utf8.count + 2
        case .array(let elements):
            try elements.reduce(2) { try $0 + 1 + sizeBound(of: $1, in: field, depth: depth + 1) }
        case .object(let members):
            try members.reduce(2) {
                try $0 + 6 * $1.key.utf8.count + 4 + sizeBound(of: $1.value, in: field, depth: depth + 1)
            }
        default: 32
        }
    }
}
