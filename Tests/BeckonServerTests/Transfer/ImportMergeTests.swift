import BeckonDatabase
import BeckonHTTP
import BeckonTestSupport
import BeckonTesting
import BeckonWire
import Foundation
import Testing

@testable import BeckonServer

@Suite struct ImportMergeTests {
    private func token(_ number: Int) -> String { TestApp.token(number) }

    @Test func aLargeFileDoesWhatItsDryRunSaidAndASecondTimeChangesNothing() async throws {
        try await TestServer.withApp { server, app in
            var random = SeededGenerator(seed: 1)
            let rows = (1...2500).shuffled(using: &random).map { "\(token($0)),p\($0 / 3),,\($0 / 3)\n" }
            let file = Array(
                ("token,person_id,status,n\n" + rows.joined()
                    + "\(token(7)),a,unsubscribed,\n\(token(8)),b,unsubscribed,,x\n").utf8)
            let preview = try await app.importFile(file, "dry_run=true")
            #expect(preview["imported"] == 2500 && preview["new_people"] == 834 && preview["new_devices"] == 2500)
            #expect(preview["errors"]?.array?.map { $0["line"] } == [2502, 2503])
            #expect(try await app.api.list("people", at: "/people") == [])

            let lines = try await app.api.send("POST", "/devices/import?progress=true", bytes: file).bytes
                .split(separator: 10).map { try JSONValue(parsing: $0) }
            #expect(lines.first?["phase"] == "matching" && lines.last == ["report": preview])
            #expect(lines.filter { $0["phase"] == "storing" }.map { $0["done"] } == [0, 2000, 2502])
            let devices = try await app.devices()
            let expected = (1...2500).map {
                "\(token($0)) p\($0 / 3) \($0 == 7 || $0 == 8 ? "unsubscribed" : "active")"
            }
            #expect(
                try devices.map { try "\($0.text("token")) \($0.text("person_id")) \($0.text("status"))" }.sorted()
                    == expected)

            server.clock.advance(seconds: 60)
            #expect(try await app.importFile(file)["imported"] == 2500)
            #expect(try await app.devices() == devices)
            #expect(try await !server.database.read { try $0.exists("SELECT 1 FROM reserved_devices") })
        }
    }

    @Test func tokensThatAnImportHasOnlyReservedAreFreeForTheSDKAndForTheNextImport() async throws {
        try await TestServer.withApp { server, app in
            let text = "token,person_id\n" + (1...2500).map { "\(token($0)),p\($0)\n" }.joined()
            let services = server.server.services
            let id: Int64 = try await server.database.read { try $0.required("SELECT MAX(id) FROM apps") }
            let body = Request("POST", "/", body: Array(text.utf8)).body
            let staged = try await StagedFile(body, ImportOptions(), for: id, services)
            let phones = try [1, 2400, 2401].map { number in try app.phone { $0.token = token(number) } }
            await #expect(throws: CancellationError.self) {
                try await ImportMerge(staged: staged, app: id, isDryRun: false, services: services).run { phase, done in
                    guard phase == .storing else { return }
                    guard done == 0 else { throw CancellationError() }
                    try await phones[0].logIn("ana")
                }
            }
            try await phones[1].logIn("ben")
            try await phones[2].logIn("cy")
            try await phones[2].beckon.unregister()

            #expect(try await app.importDevices("token\n\(token(2500))\n")["imported"] == 1)
            let report = try await app.importDevices(text)
            #expect(report["imported"] == 2497 && report["errors"]?.array?.map { $0["line"] } == [2, 2401, 2402])
            let tokens = try await app.devices().map { try $0.text("token") }
            #expect(tokens.sorted() == (1...2500).filter { $0 != 2401 }.map(token))
            #expect(try await app.api.send("GET", "/people/p2401").status == 404)
        }
    }

    @Test func peopleComeWithTypesTagsAndTopicsAndNoFileTurnsATopicBackOn() async throws {
        try await TestServer.withApp { server, app in
            try await app.api.call("PUT", "/attributes/spent", ["type": "number"])
            try await app.api.call("PUT", "/topics/offers", ["title": "Offers", "marketing": true])
            let report = try await app.importDevices(
                """
                External ID;Spent;Tags;topics.offers
                ="007";1.234,5;"vip; early";yes
                ben;3;;no
                cy;lots;;
                1,23457E+15;;;
                per_1;;;
                """)
            #expect(report["imported"] == 2 && report["errors"]?.array?.map { $0["line"] } == [4, 5, 6])
            #expect(try report["errors"]?.array?.last?.text("reason").contains("Beckon's own keys") == true)
            try await app.importDevices(
                """
                {"person_id":"007","devices":["\(token(1))"],"tags":["new"],"attributes":{"likes":["a"]}}
                {"person_id":"ben","token":"\(token(2))","topics":{"offers":true}}
                """)
            let file = try await app.export()
            #expect(
                file == [
                    "token,person_id,language,time_zone,environment,status,tags,likes,spent,topics.offers",
                    #"\#(token(1)),007,,,production,active,"[""early"",""new"",""vip""]","[""a""]",1234.5,true"#,
                    "\(token(2)),ben,,,production,active,,,3,false",
                ])
            let copy = try await server.createApp(withCredentials: false)
            try await copy.api.call("PUT", "/topics/offers", ["title": "Offers", "marketing": true])
            try await copy.importDevices(file.joined(separator: "\n"))
            #expect(try await copy.export() == file)

            try await app.importDevices("person_id,status,unsubscribed\nben,active,yes\n007,lapsed,no\n")
            #expect(try await app.statuses() == [token(1): "active", token(2): "unsubscribed"])
            #expect(try await app.api.call("GET", "/people/ben")["attributes"] == ["spent": 3, "status": "active"])
        }
    }

    @Test func theCommandMapsColumnsAndStopsAtWhatIsAmbiguous() async throws {
        try await TestServer.withApp { server, app in
            let folder = try TemporaryFolder()
            let file = folder.url.appendingPathComponent("members.csv")
            try Data("Handset,Member,Joined,Platform\n\(token(1)),ana,03/04/2026,iOS\nx,ben,,Android\ny,cy,,\n".utf8)
                .write(to: file)
            func run(_ options: String...) async throws -> (status: Int32, output: String, log: String) {
                let program = try Program(
                    [
                        "import", file.path, "--server", server.url.absoluteString, "--app", app.id, "--key",
                        app.secretKey,
                    ]
                        + ["--map", "handset=token", "--map", "Member=person_id"] + options)
                return try await (program.exitStatus(), program.output, program.log)
            }
            let refused = try await run()
            #expect(
                refused.status == 1 && refused.log.contains(#"Line 2: "03/04/2026" in "Joined" could have the day"#))
            let preview = try await run("--dry-run", "--dates", "day_first")
            #expect(
                preview.output.contains("attributes.joined") && preview.output.contains("Would import 1 and skip 2."))
            #expect(try await app.api.send("POST", "/devices/import?dryrun=1", bytes: []).detail.contains("dry_run"))
            #expect(try await app.devices() == [])

            let done = try await run("--json", "--dates", "day_first")
            #expect(try done.status == 0 && JSONValue(parsing: done.output.utf8)["other_platforms"] == ["android": 1])
            #expect(try await app.api.call("GET", "/people/ana")["attributes"] == ["joined": "2026-04-03"])
            withExtendedLifetime(folder) {}
        }
    }
}
