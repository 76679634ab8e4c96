import BeckonRuntime
import BeckonWire
import Foundation

extension Command {
    static let send = Command(
        name: "send", summary: "Send a message through a running server, and wait until it has gone.",
        options: [
            Option("--to", "IDS", "People's ids, with commas between them."),
            Option("--segment", "ID", "The members of a segment."),
            Option("--everyone", nil, "Every device of the app."),
            Option("--title", "TEXT", "The push's title."),
            Option("--body", "TEXT", "The push's text."),
            Option("--link", "URL", "What a tap opens."),
            Option("--data", "JSON", "An object of values for {{ data.name }} in the templates."),
            Option("--name", "TEXT", "A label for the console's lists."),
            Option("--topic", "NAME", "Only for people who have this topic on."),
            Option("--transactional", nil, "Bypass quiet hours, caps and the marketing pause."),
            Option("--at", "TIME", "Send later, at an RFC 3339 time."),
            Option("--idempotency-key", "TEXT", "Running the command again with the same one sends nothing more."),
            Option("--dry-run", nil, "Check the message and count its audience, and send nothing."),
            Option("--no-wait", nil, "Return as soon as the server has accepted the message."),
        ] + AppClient.options, operand: "FILE",
        notes: """
            FILE is optional. It holds the JSON body of POST /v1/apps/{app}/messages, and - is standard input.
            Options replace what it says. The exit status is 1 if the message is refused, paused or cancelled.
            """
    ) { arguments in
        let client = try AppClient(arguments)
        let report = try await arguments.reportingErrors { () -> SendReport? in
            let message = try OutgoingMessage(arguments)
            guard arguments["--dry-run"] == nil else {
                try await rehearse(message, with: client, asJSON: arguments.wantsJSON)
                return nil
            }
            // With a key, a request whose answer was lost can be repeated.
            let key = arguments["--idempotency-key"] ?? UUID().uuidString
            let id = try await client.call(
                "POST", "/messages", message.json, headers: ["Idempotency-Key": key], tries: 3
            ).text("id")
            return try await follow(id, with: client, toTheEnd: arguments["--no-wait"] == nil)
        }
        guard let report else { return }
        print(arguments.wantsJSON ? report.json.description : report.summary)
        if let obstacle = report.obstacle { throw ClientError(obstacle) }
    }
}

private func follow(_ id: String, with client: AppClient, toTheEnd: Bool) async throws -> SendReport {
    let bar = ProgressBar()
    defer { bar.clear() }
    var pause = 0.02
    while true {
        let report: SendReport
        do {
            // Long enough for a server to restart.
            report = try await SendReport(json: client.call("GET", "/messages/\(id)", tries: 20))
        } catch let error as ClientError {
            throw ClientError("\(id) was accepted, but cannot be followed. \(error)")
        }
        bar.show("Sending", done: report.settled, of: report.count("targeted"), note: report.progress)
        guard toTheEnd, report.isUnderWay else { return report }
        try await Task.sleep(for: .seconds(pause))
        pause = min(pause * 1.5, 0.5)
    }
}

private func rehearse(_ message: OutgoingMessage, with client: AppClient, asJSON: Bool) async throws {
    let audience = try await client.call("POST", "/messages/audience", .of(["to": message.json["to"]]), tries: 3)
    let preview = try await client.call("POST", "/messages/preview", ["message": message.json], tries: 3)
    if let detail = preview["problem"]?["detail"]?.string { throw ClientError(detail, problem: preview["problem"]) }
    guard !asJSON else { return print(audience) }
    let counts = ["people", "devices", "reachable"].map { "\($0): \(Int(audience[$0]?.integer ?? 0).grouped)" }
    let lead =
        message.json["topic"]?.string.map { "Before those who have \($0) off are left out, it names" }
        ?? "It would go to"
    print("Nothing was sent. \(lead) \(counts.joined(separator: ", ")).\(SendReport.strangers(in: audience))")
}
