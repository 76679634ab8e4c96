import BeckonDatabase
import BeckonTestSupport
import BeckonTesting
import BeckonWire
import Testing

@Suite struct PersonChangeTests {
    @Test func aBackendDeclaresAttributesAndChangesPeopleSinglyOrInBulk() async throws {
        try await TestServer.withApp { _, app in
            let api = app.api
            try await api.call("PUT", "/attributes/age", ["type": "number"])
            #expect(try await api.send("PUT", "/attributes/phone_number", ["type": "number"]).status == 400)
            #expect(try await api.send("PUT", "/attributes/two%20words", [:]).status == 400)

            let refusal = try await api.send("PATCH", "/people/007", ["attributes": ["age": "old"], "add_tags": ["x"]])
            #expect(refusal.json["field"] == "attributes.age")
            #expect(try await api.send("GET", "/people/007").status == 404)
            #expect(try await api.send("PATCH", "/people/per_99", ["add_tags": ["x"]]).status == 404)

            try await api.call(
                "PATCH", "/people/007", ["attributes": ["phone_number": "0123"], "add_tags": ["b", "a"]])
            let many: [JSONValue] = (0..<150).map { ["person_id": "p\($0)", "attributes": ["age": $0.json]] }
            let others: [JSONValue] = [
                ["person_id": "007", "add_tags": ["c"], "remove_tags": ["a"]],
                ["person_id": "bad", "attributes": ["age": true], "add_tags": ["never"]], ["person_id": ""],
                ["person_id": "per_999"],
            ]
            let reply = try await api.call("POST", "/people", ["people": .array(many + others)])
            #expect(reply["updated"] == 151 && reply["errors"]?.array?.map { $0["index"] } == [151, 152, 153])
            #expect(try await app.person("007")["tags"] == ["b", "c"])
            #expect(try await app.person("p149")["attributes"] == ["age": 149])
            #expect(try await api.send("GET", "/people/bad").status == 404)
            #expect(try await api.list("tags", at: "/tags", limit: 2).map { $0["name"] } == ["a", "b", "c"])
            #expect(
                try await api.list("attributes", at: "/attributes") == [
                    ["name": "age", "type": "number", "server_only": false],
                    ["name": "phone_number", "type": "string", "server_only": false],
                ])
        }
    }

    @Test func aDeviceNeitherSetsNorSeesAServerOnlyAttribute() async throws {
        try await TestServer.withApp { _, app in
            for name in ["plan", "phone_number"] {
                try await app.api.call("PUT", "/attributes/\(name)", ["server_only": true])
            }
            try await app.api.call("PATCH", "/people/ana", ["attributes": ["plan": "free", "phone_number": "0123"]])
            let phone = try app.phone()
            phone.beckon.identify("ana", attributes: ["plan": "gold", "city": "Oslo"])
            try await phone.beckon.sync()
            #expect(
                try await app.person("ana")["attributes"] == ["plan": "free", "phone_number": "0123", "city": "Oslo"])
            #expect(try await phone.beckon.fetchPerson().phoneNumber == nil)
        }
    }

    @Test func aChangeOfIDKeepsThePhoneLoggedInAndNeverMergesTwoPeople() async throws {
        try await TestServer.withApp { server, app in
            let phone = try app.phone()
            try await phone.logIn("old")
            try await app.api.call("PATCH", "/people/ben", ["add_tags": ["own"]])
            let message = try await app.send(to: ["old"], with: ["inbox": ["subject": "Kept"]]).text("id")
            let (campaign, segment) = try await app.mention("old")

            #expect(try await app.api.send("PATCH", "/people/old", ["person_id": "ben"]).status == 409)
            let shadow = try await app.api.send(
                "PATCH", "/people/old", ["person_id": app.person("ben").text("key").json])
            #expect(shadow.status == 400 && shadow.detail.contains("Beckon's own keys"))
            #expect(try await app.api.call("PATCH", "/people/old", ["person_id": "new"])["person_id"] == "new")
            #expect(try await app.api.send("PATCH", "/people/old", ["person_id": "new"]).status == 404)
            #expect(try await app.report(message)["to"]?["sample"] == ["new"])
            #expect(try await app.api.call("GET", campaign)["to"] == ["people": ["new"]])
            #expect(try await app.api.call("GET", segment)["rule"] == TestApp.rule(naming: "new"))

            // The phone renews its proof under the id that it knows.
            server.clock.advance(seconds: 7200)
            try await eventually("the inbox is open again") {
                try await phone.beckon.sync()
                return phone.inboxSubjects == ["Kept"]
            }
            #expect(try await app.pushesReaching(phone, of: "new") == ["new"])
            #expect(try await app.search("").sorted() == ["ben", "new"])

            // No log-in makes an id that looks like a key, but whoever has one keeps it.
            let other = try app.phone()
            let refusal = await #expect(throws: BeckonError.self) { try await other.logIn("per_999") }
            #expect(String(describing: refusal).contains("own keys"))
            #expect(try await app.api.send("GET", "/people/per_999").status == 404)
            try await server.database.write { transaction in
                for table: SQL in ["people", "external_ids"] {
                    try transaction.execute(
                        "UPDATE \(sql: table) SET external_id = 'per_998' WHERE external_id = 'ben'")
                }
            }
            try await other.logIn("per_998")
            #expect(try await app.api.call("POST", "/people/per_998/events", ["name": "view"])["stored"] == 1)
            #expect(try await app.api.call("PATCH", "/people/per_998", ["person_id": "per_998"])["tags"] == ["own"])
        }
    }
}

extension TestApp {
    func person(_ name: String) async throws -> JSONValue { try await api.call("GET", "/people/\(name)") }

    static func rule(naming id: String) -> JSONValue {
        let among: JSONValue = ["person": "person_id", "is": "one_of", "value": [id.json, "ben"]]
        return ["any": [among, ["not": ["person": "person_id", "is": "not_equal", "value": id.json]]]]
    }

    /// Makes a campaign and a segment that name a person, and returns their paths.
    func mention(_ id: String) async throws -> (campaign: String, segment: String) {
        let plan: JSONValue = [
            "name": "Named", "to": ["people": [id.json]], "when": ["event": "never"],
            "message": ["push": ["body": "Hi"]],
        ]
        let campaign = try await api.call("POST", "/campaigns", plan).text("id")
        let segment = try await api.call("POST", "/segments", ["name": "Named", "rule": Self.rule(naming: id)]).text(
            "id")
        return ("/campaigns/" + campaign, "/segments/" + segment)
    }
}

extension VirtualPhone {
    var inboxSubjects: [String] { beckon.inbox.contents.messages.map(\.subject) }
}
