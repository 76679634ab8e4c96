import BeckonHTTP
import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct SendCommandTests {
    private struct Result {
        let status: Int32
        let output: String
        let log: String

        var json: JSONValue { (try? JSONValue(parsing: Array(output.utf8))) ?? .null }
    }

    @Test func itSendsOnceReportsAndNamesWhatIsWrong() async throws {
        // The answer to the first post is lost, as behind a proxy that times out.
        let posts = Locked(0)
        let configure = { (configuration: inout ServerConfiguration) in
            configuration.wrapper = { request, respond in
                let response = await respond(request)
                let isFirst = request.path.last == "messages" && posts.withLock { $0.increment() } == 1
                return isFirst ? Response(status: 504, contentType: nil, body: .bytes([])) : response
            }
        }
        try await TestServer.withApp(configure: configure) { server, app in
            try await app.importDevices(count: 3)
            let key = try await app.api.call("POST", "/keys", ["kind": "secret", "scopes": ["messages:write"]]).text(
                "key")
            func send(_ words: String..., input: String = "") async throws -> Result {
                let program = try Program(
                    ["send", "--server", server.url.absoluteString, "--app", app.id, "--key", key] + words, input: input
                )
                return try await Result(status: program.exitStatus(), output: program.output, log: program.log)
            }

            let first = try await send(
                "--to", "p1, nobody", "--to", "p2", "--body", "Order {{ data.n }}", "--data", #"{"n":7}"#)
            #expect(first.output.hasSuffix(" is done: 2 accepted, 0 failed, 0 skipped.\nUnknown people: nobody.\n"))
            #expect(first.status == 0 && first.log == "" && app.pushes.map(\.body) == ["Order 7", "Order 7"])

            let file = #"{"to": {"people": ["p1"]}, "push": {"title": "Hi", "body": "Old"}}"#
            let second = try await send("-", "--everyone", "--body", "New", "--json", input: file)
            #expect(second.json.counts == ["targeted": 3, "accepted": 3])
            #expect(app.pushes.last?.json["aps"]?["alert"] == ["title": "Hi", "body": "New"])

            #expect(try await send("--everyone", "--body", "Hi", "--dry-run", "--json").json["reachable"] == 3)
            #expect(try await send("--everyone", "--body", "{{", "--dry-run").status == 1)
            let rumour = try await send("--everyone", "--body", "Hi", "--topic", "news", "--dry-run")
            #expect(rumour.status == 1 && rumour.log.contains("`topic` names no topic"))
            try await app.addTopic("news", isMarketing: true)
            let news = try await send("--everyone", "--body", "Hi", "--topic", "news", "--dry-run")
            #expect(news.output.contains("Before those who have news off are left out, it names people: 3"))
            let refused = try await send("--everyone", "--body", "{{", "--json")
            #expect(
                refused.status == 1 && refused.json["error"]?["field"] == "push.body"
                    && refused.log.contains("push.body"))
            #expect(try await send("-", input: "{").log.contains("Standard input is not valid JSON"))
            let aimless = try await send("--body", "Hi")
            #expect(aimless.status == 2 && aimless.log.contains("Say who gets it"))
            #expect(app.pushes.count == 5)

            try await app.putCredentials(["key_id": "WRONGKEY12"])
            let paused = try await send("--to", "p1", "--body", "Hi")
            #expect(paused.status == 1 && paused.log.contains("The message is paused."))
        }
    }
}
