import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

/// A request that has found its route.
struct Call: Sendable {
    static let maximumBodyBytes = 1 << 20

    let request: Request
    let parameters: [String: String]
    let services: Services
    /// The id of the route's operation.
    let action: String
    var caller = Caller.other
    /// A user's role in the route's app.
    var role: Role?
    /// Only a secret key can be limited.
    var scopes = Scopes.unlimited

    var database: Database { services.database }
    var now: Timestamp { services.clock.now }

    /// The value of a `{name}` in the route's path.
    subscript(name: String) -> String { parameters[name, default: ""] }

    func query(_ name: String) -> JSONField? { request.query[name].map { JSONField(.string($0), path: name) } }

    func idempotencyKey() throws -> String? {
        try request.headers["idempotency-key"].map { try JSONField($0.json, path: "Idempotency-Key").string() }
    }

    func body(limit: Int = maximumBodyBytes) async throws -> JSONField {
        let bytes = try await request.body.collect(limit: limit)
        do {
            return JSONField(try JSONValue(parsing: bytes))
        } catch {
            throw Problem(400, .invalidRequest, "The body is not valid JSON: \(error).")
        }
    }
}

extension Problem {
    static func missing(_ thing: String, _ id: String) -> Problem {
        Problem(404, .notFound, "There is no \(thing) \"\(id.abbreviated)\".")
    }
}
