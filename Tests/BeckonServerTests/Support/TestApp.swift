import BeckonRuntime
import BeckonSandbox
import BeckonServer
import BeckonTestSupport
import BeckonWire
import Foundation
import Testing

/// An app as its backend sees it, with an APNs sandbox of its own.
final class TestApp: Sendable {
    static let bundleID = "com.example.shop"

    let id: String
    let appKey: String
    let secretKey: String
    let identitySecret: String
    let sandbox: APNsSandbox
    /// Paths are relative to the app, and the key is its secret one.
    var api: APIClient { APIClient(url: url.current, key: secretKey, prefix: "/v1/apps/\(id)") }

    private let url: Locked<URL>
    private let clock: any ServerClock
    private let accepted = Locked<[APNsSandbox.Push]>([])

    init(creatingOn administrator: APIClient, verifyIdentity: Bool = true, clock: any ServerClock = SystemClock())
        async throws
    {
        let created = try await administrator.call(
            "POST", "/v1/apps", .of(["name": "Shop", "bundle_id": Self.bundleID, "verify_identity": verifyIdentity]))
        id = try created.text("id")
        appKey = try created.text("app_key")
        secretKey = try created.text("secret_key")
        identitySecret = try created.text("identity_secret")
        url = Locked(administrator.url)
        self.clock = clock
        sandbox = try APNsSandbox(topic: Self.bundleID, clock: clock)
        sandbox.onAccept { [accepted] push in accepted.withLock { $0.append(push) } }
    }

    deinit { sandbox.stop() }

    /// Turns to another server, or to the same one after a restart.
    func move(to server: URL) { url.withLock { $0 = server } }

    /// A token that differs for each number.
    static func token(_ number: Int) -> String {
        let digits = String(number, radix: 16)
        return "ab" + String(repeating: "0", count: 62 - digits.count) + digits
    }

    /// What the sandbox has accepted, in order.
    var pushes: [APNsSandbox.Push] { accepted.current }

    func pushes(to token: String) -> [APNsSandbox.Push] { pushes.filter { $0.token == token } }

    func proof(for person: String, validFor seconds: Double = 3600) -> String {
        IdentityProof.make(for: person, expiring: clock.now.adding(seconds: seconds), secret: identitySecret)
    }

    /// Points the app at its sandbox, or another. `changes` replace fields of the upload, and a null removes one.
    func putCredentials(_ changes: [String: JSONValue] = [:], for other: APNsSandbox? = nil) async throws {
        let sandbox = other ?? sandbox
        let upload = JSONValue.of([
            "key_p8": sandbox.keyP8, "key_id": sandbox.keyID, "team_id": sandbox.teamID, "endpoint": sandbox.endpoint,
            "ca_pem": sandbox.caPEM,
        ])
        let body = (upload.object ?? [:]).merging(changes) { _, new in new }.filter { $0.value != .null }
        try await api.with(key: TestStorage.administratorKey).call("PUT", "/apns", .object(body))
    }

    @discardableResult
    func importDevices(_ csv: String) async throws -> JSONValue {
        let reply = try await api.send("POST", "/devices/import", bytes: Array(csv.utf8))
        try #require(reply.status == 200, "\(reply.text)")
        return reply.json
    }

    /// Imports devices with the tokens 1 to `count`, each owned by a person of its own: `p1`, `p2` and so on.
    func importDevices(count: Int) async throws {
        let report = try await importDevices(
            "token,person_id\n" + (1...count).map { "\(Self.token($0)),p\($0)\n" }.joined())
        try #require(report["imported"] == count.json)
    }

    func devices() async throws -> [JSONValue] { try await api.list("devices", at: "/devices") }

    /// Each device's status, by token.
    func statuses() async throws -> [String: String] {
        try await devices().reduce(into: [:]) { $0[$1["token"]?.string ?? ""] = try $1.text("status") }
    }

    /// Oldest first.
    func events(of person: String) async throws -> [JSONValue] {
        try await api.list("events", at: "/people/\(person)/events").reversed()
    }

    /// Posts a message to `people`, or to everyone, and returns its id.
    func post(_ push: JSONValue = ["body": "Hello"], to people: [String]? = nil, with more: [String: JSONValue] = [:])
        async throws -> String
    {
        let audience: JSONValue = people.map { ["people": $0.json] } ?? ["everyone": true]
        let parts = push == .null ? ["to": audience] : ["to": audience, "push": push]
        return try await api.call("POST", "/messages", .object(more.merging(parts) { $1 })).text("id")
    }

    /// Posts a message, and returns its report once it is done.
    @discardableResult
    func send(_ push: JSONValue = ["body": "Hello"], to people: [String]? = nil, with more: [String: JSONValue] = [:])
        async throws -> JSONValue
    {
        try await wait(for: post(push, to: people, with: more))
    }

    func report(_ message: String) async throws -> JSONValue { try await api.call("GET", "/messages/\(message)") }

    /// Returns the message's report once it has `state`. A manual clock is moved by `step` whenever a retry waits.
    @discardableResult
    func wait(for message: String, until state: String = "done", step: Double = 0) async throws -> JSONValue {
        var last = JSONValue.null
        try await eventually("the message is \(state)") {
            last = try await report(message)
            if step > 0, last["retrying"] != .null { (clock as? ManualClock)?.advance(seconds: step) }
            return last["state"] == state.json
        }
        return last
    }

    func waitForRetries(_ count: Int, of message: String) async throws {
        try await eventually("\(count) pushes wait") { try await report(message)["retrying"]?["count"] == count.json }
    }

    /// Each outcome as its result, followed by its reason if it has one, by person id.
    func outcomes(of report: JSONValue) async throws -> [String: String] {
        try await api.list("outcomes", at: "/messages/\(report.text("id"))/outcomes").reduce(into: [:]) {
            all, outcome in
            all[outcome["person_id"]?.string ?? ""] =
                ["result", "reason", "detail"].compactMap { outcome[$0]?.string }.joined(separator: " ")
        }
    }
}

extension APNsSandbox.Push {
    var json: JSONValue { (try? JSONValue(parsing: payload)) ?? .null }
    var body: String? { json["aps"]?["alert"]?["body"]?.string }
}

extension JSONValue {
    /// The counts of a message's report that are not zero.
    var counts: [String: Int] {
        (self["counts"]?.object ?? [:]).compactMapValues { $0.integer.map(Int.init) }.filter { $1 > 0 }
    }
}
