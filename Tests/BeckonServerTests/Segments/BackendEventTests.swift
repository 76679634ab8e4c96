import BeckonWire
import Testing

@Suite struct BackendEventTests {
    @Test func aBackendPostsEventsSinglyAndInBulk() async throws {
        try await TestServer.withApp { server, app in
            let now = server.clock.now
            let order: JSONValue = ["name": "purchase", "properties": ["total": 12.5], "id": "order-1"]
            #expect(try await app.api.call("POST", "/people/007/events", order) == ["stored": 1, "repeated": 0])
            let key = try await app.api.call("GET", "/people/007").text("key")
            let events: [JSONValue] = [
                ["person_id": "007", "name": "purchase", "id": "order-1"],
                ["person_id": key.json, "name": "refund", "id": "order-1", "at": now.adding(seconds: 30).json],
                ["person_id": "ben", "name": "purchase", "id": "order-1", "at": now.adding(seconds: -500).json],
                ["person_id": "ben", "name": "purchase", "id": "order-1"],
                ["person_id": "cy", "name": "beckon.push_opened"],
                ["person_id": "cy", "name": "view", "at": now.adding(seconds: 7200).json],
                [
                    "person_id": "cy", "name": "view",
                    "properties": ["text": String(repeating: "x", count: 20_000).json],
                ],
                ["name": "view"], "view",
            ]
            let reply = try await app.api.call("POST", "/events", ["events": events.json])
            #expect(reply["stored"] == 2 && reply["repeated"] == 2)
            #expect(reply["errors"]?.array?.map { $0["index"] } == [4, 5, 6, 7, 8])
            #expect(
                reply["errors"]?.array?.map { $0["field"] } == [
                    "events[4].name", "events[5].at", "events[6].properties", "events[7].person_id", "events[8]",
                ])
            #expect(try await app.api.send("GET", "/people/cy").status == 404)

            let stored = try await app.events(of: "007")
            #expect(stored.map { $0["name"] } == ["purchase", "refund"] && stored.allSatisfy { $0["at"] == now.json })
            #expect(stored[0]["properties"] == ["total": 12.5] && stored[0]["id"] == "order-1")
            #expect(try await app.members(of: ["event": "purchase"]) == ["007", "ben"])
            #expect(try await app.members(of: ["event": "purchase", "within": 499]) == ["007"])
            let names = try await app.api.list("events", at: "/events/names", limit: 1)
            #expect(names == [["name": "purchase"], ["name": "refund"]])

            let tooMany = Array(repeating: events[0], count: 1001)
            #expect(
                try await app.api.send("POST", "/events", ["events": tooMany.json]).detail.contains("limit is 1000"))

            // A key names nobody in another app, and does not become an id there.
            let other = try await server.createApp(withCredentials: false)
            #expect(try await other.api.send("POST", "/people/\(key)/events", ["name": "view"]).status == 404)
            let stray = try await other.api.call("POST", "/events", ["events": [events[1]]])
            #expect(stray["repeated"] == 0 && stray["errors"]?.array?.map { $0["field"] } == ["events[0].person_id"])
            #expect(try await other.api.list("people", at: "/people") == [])
            #expect(try await app.events(of: "007") == stored)

            for person in ["ben", "new"] {
                try await withThrowingTaskGroup(of: Void.self) { group in
                    for _ in 0..<6 {
                        group.addTask {
                            try await app.api.call("POST", "/people/\(person)/events", ["name": "race", "id": "once"])
                        }
                    }
                    try await group.waitForAll()
                }
                #expect(try await app.events(of: person).count { $0["name"] == "race" } == 1)
            }
        }
    }
}
