import BeckonDatabase
import BeckonWire
import Testing

@Suite struct PeopleSearchTests {
    @Test func aSearchMatchesValuesInAnyCaseAndNothingElse() async throws {
        try await TestServer.withApp { _, app in
            let people: KeyValuePairs<String, JSONValue> = [
                "a1": ["first": "ÉLODIE", "last": "Straße", "size": 1042],
                "b2": ["first": "Οδυσσεύς", "tags": ["50% off", ["city": "İzmir"]]],
                "c3": ["first": "say \"hi\"", "path": "C:\\temp\nx_y"], "Dmitri": ["first": "Дмитрий"],
            ]
            for (id, attributes) in people {
                try await app.api.call("PATCH", "/people/\(id)", ["attributes": attributes])
            }
            let expectations: [String: [String]] = [
                "élodie": ["a1"], "e\u{301}lo": ["a1"], " elodie  STRASSE ": ["a1"], "04": ["a1"], "ΟΔΥΣΣΕΎΣ": ["b2"],
                "izmir": ["b2"], "%": ["b2"], "_": ["c3"], "\"hi\"": ["c3"], ":\\t": ["c3"], "дМИТ dmi": ["Dmitri"],
                "first": [], "city": [], "{": [], "\":\"": [], "\\n": [], "elodie izmir": [], "'; --": [],
                "": ["Dmitri", "c3", "b2", "a1"],
            ]
            for (text, expected) in expectations {
                #expect(try await app.search(text, limit: 3) == expected, "\(text)")
            }
        }
    }

    @Test func exactMatchesComeFirstAndOnlyOnce() async throws {
        try await TestServer.withApp { _, app in
            try await app.importDevices(count: 12)
            try await app.importDevices("token,person_id\n\(TestApp.token(13)),p1\n")
            let device = try await app.devices()[0]
            for limit in [1, 2, 100] {
                #expect(try await app.search("p1", limit: limit) == ["p1", "p12", "p11", "p10"])
            }
            for text in try [device.text("id"), device.text("person_key"), TestApp.token(13).uppercased()] {
                #expect(try await app.search(text) == ["p1"])
            }
            let owned = try await app.api.list("devices", at: "/devices?person_id=p1", limit: 1)
            #expect(owned.map { $0["token"]?.string } == [TestApp.token(1), TestApp.token(13)])
            let page = try await app.api.call("GET", "/people?q=p1")
            #expect(page["people"]?.array?.map { $0["devices"] } == [2, 1, 1, 1] && page["searched"]?.double == 1)
        }
    }

    @Test func anAnonymousPersonIsListedOnlyWhileTheyHaveADevice() async throws {
        try await TestServer.withApp(verifyIdentity: false) { _, app in
            var device = try await TestDevice(1, of: app)
            try await device.change { $0.stream = "logged-out" }
            let key = try await device.description.text("person_key")
            #expect(try await app.search("") == [key, "p1"])
            try await device.logIn("p2")
            #expect(try await [app.search(""), app.search(key)] == [["p2", "p1"], [key]])
        }
    }

    @Test func aSearchOfManyPeopleGoesOnOverEmptyPages() async throws {
        try await TestServer.withApp { server, app in
            try await app.api.call("PATCH", "/people/ana", ["attributes": ["city": "Porto"]])
            try await server.database.write {
                try $0.execute(
                    """
                    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 26000)
                    INSERT INTO people (app_id, attributes, created_at) SELECT a.id, '{}', 0 FROM n, apps a
                    """)
            }
            let first = try await app.api.call("GET", "/people?q=porto")
            let searched = try #require(first["searched"]?.double)
            #expect(first["people"] == [] && first["next"] != .null && searched > 0 && searched < 1)
            #expect(try await app.search("porto") == ["ana"])
        }
    }

    @Test func attributeNamesComeFromTheAPIImportsAndPhones() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            try await app.api.call("PATCH", "/people/ana", ["attributes": ["size": 1, "never": .null]])
            try await app.importDevices("token,city,size,empty\n\(TestApp.token(2)),Porto,2,\n")
            try await TestDevice(1, of: app).upload(
                OutboxEntry(sequence: 1, at: server.clock.now, content: .attributes(["plan": "pro"])))
            #expect(
                try await app.api.list("attributes", at: "/attributes", limit: 2).map { $0["name"] } == [
                    "city", "plan", "size",
                ])
            #expect(try await server.createApp().api.list("attributes", at: "/attributes") == [])
        }
    }
}
