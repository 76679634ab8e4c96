import BeckonWire
import Foundation

/// The body of `POST ~/messages`, from a file and the options of `beckon send`.
struct OutgoingMessage {
    private static let parts = ["push", "inbox", "in_app", "live_activity"]

    private var members: [String: JSONValue]

    init(_ arguments: Arguments) throws {
        members = try arguments["FILE"].map(Self.read) ?? [:]
        if let audience = try Self.audience(in: arguments) { members["to"] = audience }
        for field in ["title", "body", "link"] {
            guard let text = arguments["--\(field)"] else { continue }
            members["push"] = .object((members["push"]?.object ?? [:]).merging([field: .string(text)]) { $1 })
        }
        let settings: [String: JSONValue?] = try [
            "name": arguments["--name"]?.json, "topic": arguments["--topic"]?.json,
            "transactional": arguments["--transactional"].map { _ in .bool(true) },
            "send_at": arguments.value("--at", expecting: "an RFC 3339 time, such as 2027-03-05T09:00:00Z") {
                Timestamp(rfc3339: $0)?.json
            },
            "data": arguments.value("--data", expecting: #"a JSON object, such as {"order":42}"#) {
                (try? JSONValue(parsing: Array($0.utf8)))?.object?.json
            },
        ]
        members.merge(settings.compactMapValues { $0 }) { $1 }
        guard members["to"] != nil else { throw UsageError("Say who gets it: --to, --segment or --everyone.") }
        guard Self.parts.contains(where: { members[$0] != nil }) else {
            throw UsageError("Say what to send: --body, or a FILE.")
        }
    }

    var json: JSONValue { .object(members) }

    private static func audience(in arguments: Arguments) throws -> JSONValue? {
        let people = arguments.all("--to").flatMap { $0.split(separator: ",") }
            .map { $0.trimmingCharacters(in: .whitespaces) }
        let choices: [JSONValue?] = [
            arguments["--to"].map { _ in ["people": people.json] }, arguments["--segment"].map { ["segment": $0.json] },
            arguments["--everyone"].map { _ in ["everyone": true] },
        ]
        let given = choices.compactMap { $0 }
        guard given.count <= 1, arguments.all("--segment").count <= 1 else {
            throw UsageError("Give only one of --to, --segment and --everyone.")
        }
        return given.first
    }

    private static func read(_ path: String) throws -> [String: JSONValue] {
        let name = path == "-" ? "Standard input" : path
        var bytes: [UInt8]
        do {
            let data = try path == "-" ? FileHandle.standardInput.readToEnd() : Data(contentsOf: URL(filePath: path))
            bytes = Array(data ?? Data())
        } catch {
            throw ClientError("Cannot read \(path): \(error.localizedDescription)")
        }
        if bytes.starts(with: "\u{FEFF}".utf8) { bytes.removeFirst(3) }
        let json: JSONValue
        do {
            json = try JSONValue(parsing: bytes)
        } catch {
            throw ClientError("\(name) is not valid JSON: \(error).")
        }
        guard let members = json.object else { throw ClientError("\(name) must hold one JSON object.") }
        return members
    }
}
