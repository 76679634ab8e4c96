import BeckonWire
import Foundation

#if os(Linux)
import FoundationNetworking
#endif

/// Why a command that calls a server did not succeed.
struct ClientError: Error, CustomStringConvertible, JSONRepresentable {
    let description: String
    /// The server's problem document, if it refused.
    var problem: JSONValue?
    /// How long to wait before the same request may do better; `nil` if it never will.
    var retryAfter: Double?

    init(_ description: String, problem: JSONValue? = nil, retryAfter: Double? = nil) {
        self.description = description
        self.problem = problem
        self.retryAfter = retryAfter
    }

    var json: JSONValue { ["error": problem ?? ["detail": .string(description)]] }
}

/// Calls one app's routes on a running server. Paths are relative to `/v1/apps/{app}`.
struct AppClient: Sendable {
    /// For the command's own list.
    static let options = [
        Command.Option("--server", "URL", "Default: BECKON_SERVER, or http://127.0.0.1:8080"),
        Command.Option("--app", "ID", "The app's id. Default: BECKON_APP"),
        Command.Option(
            "--key", "KEY", "A secret key. Default: BECKON_KEY, which other users of the machine cannot see"),
        Command.Option("--json", nil, "Print the result, or the error, as one line of JSON."),
    ]

    private static let longestWaitSeconds = 30.0

    private let server: String
    private let app: String
    private let key: String

    init(_ arguments: Arguments) throws {
        func setting(_ option: String, _ variable: String, default fallback: String? = nil) throws -> String {
            let inherited = ProcessInfo.processInfo.environment[variable].flatMap { $0.isEmpty ? nil : $0 }
            guard let value = arguments[option] ?? inherited ?? fallback else {
                throw UsageError("\(option) is required, unless \(variable) is set.")
            }
            return value.trimmingCharacters(in: .whitespacesAndNewlines)
        }
        let server = try setting("--server", "BECKON_SERVER", default: "http://127.0.0.1:8080")
        guard let parts = URLComponents(string: server), ["http", "https"].contains(parts.scheme),
            parts.host?.isEmpty == false, parts.query == nil, parts.fragment == nil
        else { throw UsageError("--server must be a URL, such as https://push.example.com, not \"\(server)\".") }
        self.server = server.hasSuffix("/") ? String(server.dropLast()) : server
        app = try setting("--app", "BECKON_APP")
        key = try setting("--key", "BECKON_KEY")
        guard app.wholeMatch(of: /[A-Za-z0-9_]+/) != nil, !app.hasPrefix("bk_") else {
            throw UsageError("--app must be the app's id, which starts with app_.")
        }
        guard key.utf8.allSatisfy({ (0x20..<0x7F).contains($0) }) else {
            throw UsageError("--key holds characters that no key has.")
        }
    }

    /// The JSON of the reply. A server that is away or busy is tried `tries` times, so give more than 1 only for a
    /// request that can be repeated.
    @discardableResult
    func call(
        _ method: String, _ path: String, _ body: JSONValue? = nil, headers: [String: String] = [:], tries: Int = 1
    ) async throws -> JSONValue {
        var request = try request(method, path, headers: headers)
        if let body {
            request.httpBody = Data(body.bytes)
            request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        }
        for attempt in 1..<max(tries, 1) {
            do {
                return try await perform(request)
            } catch let error as ClientError {
                guard let seconds = error.retryAfter else { throw error }
                try await Task.sleep(for: .seconds(min(max(seconds, 0.25 * Double(attempt)), Self.longestWaitSeconds)))
            }
        }
        return try await perform(request)
    }

    /// Posts a file without holding it in memory, and waits for the reply however long it takes.
    /// `progress` is told how many bytes have gone. The reply is JSON Lines: `line` sees them, and the last is returned.
    func upload(
        _ file: URL, to path: String, query: [String: String] = [:], headers: [String: String] = [:],
        progress: @escaping @Sendable (Int) -> Void, line: @escaping @Sendable (JSONValue) -> Void
    ) async throws -> JSONValue {
        var request = try request("POST", path, query: query, headers: headers)
        request.timeoutInterval = 86_400
        if request.value(forHTTPHeaderField: "Content-Type") == nil {
            request.setValue("application/octet-stream", forHTTPHeaderField: "Content-Type")
        }
        return try await perform(request, file: file, progress: progress) { bytes in
            if let json = try? JSONValue(parsing: bytes) { line(json) }
        }
    }

    private func request(_ method: String, _ path: String, query: [String: String] = [:], headers: [String: String])
        throws -> URLRequest
    {
        let pairs = query.sorted { $0.key < $1.key }.map { name, value in
            "\(name)=\(value.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? "")"
        }
        let address = "\(server)/v1/apps/\(app)\(path)" + (pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&"))
        guard let url = URL(string: address) else { throw ClientError("\(address) is not a URL.") }
        var request = URLRequest(url: url, timeoutInterval: 60)
        request.httpMethod = method
        request.allHTTPHeaderFields = headers.merging(["Authorization": "Bearer \(key)"]) { $1 }
        return request
    }

    private func perform(
        _ request: URLRequest, file: URL? = nil, progress: (@Sendable (Int) -> Void)? = nil,
        line: (@Sendable (Data) -> Void)? = nil
    )
        async throws -> JSONValue
    {
        let (response, body): (HTTPURLResponse, Data)
        do {
            (response, body) = try await RoundTrip.perform(request, file: file, progress: progress, line: line)
        } catch {
            throw ClientError("Cannot reach \(server): \(error.localizedDescription)", retryAfter: 0)
        }
        let status = response.statusCode
        let json = status == 204 ? JSONValue.null : try? JSONValue(parsing: [UInt8](body))
        if (200..<300).contains(status), let json { return json }
        let wait = response.value(forHTTPHeaderField: "Retry-After").flatMap { Int($0) } ?? 0
        let retryAfter = [429, 502, 503, 504].contains(status) ? Double(wait) : nil
        if let detail = json?["detail"]?.string { throw ClientError(detail, problem: json, retryAfter: retryAfter) }
        let advice = response.value(forHTTPHeaderField: "Location").map { "It redirects to \($0); give that server." }
        throw ClientError("\(server) answered \(status). \(advice ?? "Is it a Beckon server?")", retryAfter: retryAfter)
    }
}

extension Arguments {
    var wantsJSON: Bool { self["--json"] != nil }

    /// Runs `body`. With `--json`, a ``ClientError`` is also printed where the result would have been.
    func reportingErrors<Value>(_ body: () async throws -> Value) async throws -> Value {
        do {
            return try await body()
        } catch let error as ClientError where wantsJSON {
            print(error.json)
            throw error
        }
    }
}
