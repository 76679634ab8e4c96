import BeckonDatabase
import BeckonTestSupport
import BeckonWire
import Foundation
import Testing

@Suite struct SegmentRouteTests {
    @Test func aSegmentIsSavedCountedListedChangedAndDeleted() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(
                "token,person_id,status,points\n"
                    + (1...14).map { "\(TestApp.token($0)),p\($0),\($0 == 14 ? "unsubscribed" : ""),\($0)\n" }.joined())
            let rule: JSONValue = ["attribute": "points", "is": "greater", "value": 2]
            let created = try await app.api.call("POST", "/segments", ["name": "Regulars", "rule": rule])
            let path = try "/segments/\(created.text("id"))"
            #expect(try await app.api.list("segments", at: "/segments") == [created] && created["rule"] == rule)

            let size = try await app.api.call("GET", path + "/count")
            #expect(
                ["people", "devices", "reachable"].map { size[$0] } == [12, 12, 11] && size["counted"]?.double == 1)
            #expect(try await app.api.call("POST", "/segments/preview", ["rule": rule]) == size)
            let people = try await app.api.list("people", at: path + "/people", limit: 5)
            #expect(Set(people.map { $0["person_id"] }) == Set((3...14).map { "p\($0)".json }))
            #expect(size["sample"]?.array == Array(people.prefix(10)))

            let refused = try await app.api.send("PUT", path, ["name": "Others", "rule": ["all": [["tag": 1]]]])
            #expect(refused.status == 400 && refused.json["field"] == "rule.all[0].tag")
            try await app.api.call("PUT", path, ["name": "Others", "rule": ["not": rule]])
            #expect(try await app.api.call("GET", path + "/count")["people"] == 2)

            let other = try await server.createApp(withCredentials: false)
            for suffix in ["", "/count", "/people"] {
                #expect(try await other.api.send("GET", path + suffix).status == 404)
            }
            #expect(try await other.api.send("DELETE", path).status == 404)
            #expect(try await other.members(of: ["all": []]) == [])

            try await app.api.call("DELETE", path)
            #expect(try await app.api.send("GET", path).status == 404)
            #expect(try await app.api.list("segments", at: "/segments") == [])
            let actions = try await app.api.list("entries", at: "/audit").prefix(3).map { $0["action"] }
            #expect(actions == ["deleteSegment", "updateSegment", "createSegment"])
        }
    }

    @Test func peopleAreFoundByHowFarAMessageGot() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            let phones = try await [TestDevice(1, of: app), TestDevice(2, of: app), TestDevice(3, of: app)]
            _ = try await TestDevice(4, of: app) { $0.pushEnabled = false }
            let push = try await app.send().text("id")
            let inbox = ["inbox": ["subject": "Hello", "content": "News"] as JSONValue]
            let named = try await app.send(to: ["p1", "p4"], with: inbox).text("id")
            let broadcast = try await app.send(with: inbox).text("id")
            _ = try await TestDevice(5, of: app)
            for (phone, kind) in zip(phones, [ReceiptKind.opened, .received]) {
                try await phone.upload(
                    OutboxEntry(sequence: 1, at: server.clock.now, content: .receipt(kind, message: push, run: 1)))
            }
            func members(_ message: String, _ stage: String, within: Int? = nil) async throws -> [String] {
                try await app.members(of: .compact(["message": message, "was": stage, "within": within]))
            }
            #expect(try await members(push, "sent") == ["p1", "p2", "p3"])
            #expect(try await members(push, "received") == ["p1", "p2"])
            #expect(try await members(push, "opened", within: 60) == ["p1"])
            #expect(try await members(named, "sent") == ["p1", "p4"])
            #expect(try await members(named, "opened") == [])
            #expect(try await members(broadcast, "sent") == ["p1", "p2", "p3", "p4"])
            server.clock.advance(seconds: 61)
            #expect(try await members(push, "opened", within: 60) == [])
            #expect(try await members(broadcast, "sent", within: 60) == [])

            // Whoever was left out was not sent it.
            try await app.addTopic("offers", isMarketing: true)
            try await app.choose("offers", true, for: "p1")
            try await app.api.call("PATCH", "/people/p2", ["attributes": ["name": "Bo"]])
            let offer: [String: JSONValue] = ["topic": "offers", "inbox": ["subject": "Offer"]]
            let greeting: [String: JSONValue] = ["inbox": ["subject": "Hi {{ name }}"]]
            let atOnce = try await app.send(.null, to: ["p1", "p2"], with: offer).text("id")
            let toAll = try await app.send(.null, with: offer).text("id")
            #expect(try await members(app.send(.null, to: ["p1", "p2"], with: greeting).text("id"), "sent") == ["p2"])
            #expect(try await [members(atOnce, "sent"), members(toAll, "sent")] == [["p1"], ["p1"]])
            let sent: JSONValue = try await [
                "campaign": app.api.call("GET", app.mention("p1").campaign).text("id").json, "was": "sent",
            ]
            let deepest = (0..<10).reduce(sent) { inner, _ -> JSONValue in ["any": [["tag": "none"], inner]] }
            #expect(try await app.members(of: deepest) == [])
            // As retention leaves it, once the item has been deleted.
            try await server.database.write {
                try $0.execute("DELETE FROM feed_items")
                try $0.execute("UPDATE runs SET pruning = 2")
            }
            #expect(try await members(atOnce, "sent") == ["p1"])
        }
    }

    @Test func peopleAreFoundByHowFarACampaignGot() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            let phones = try await [TestDevice(1, of: app), TestDevice(2, of: app), TestDevice(3, of: app)]
            func run(to audience: JSONValue, reaching count: Int) async throws -> JSONValue {
                let body: JSONValue = [
                    "name": "Sale", "to": audience, "when": [:], "message": ["push": ["body": "Hi"]],
                ]
                let id = try await app.api.call("POST", "/campaigns", body).text("id")
                try await eventually("the campaign has been sent") {
                    try await app.api.call("GET", "/campaigns/\(id)")["counts"]?["accepted"] == count.json
                }
                return id.json
            }
            let first = try await run(to: ["people": ["p1", "p2"]], reaching: 2)
            let message = try await app.api.list("messages", at: "/messages?campaign=\(first.string ?? "")")[0].text(
                "id")
            try await phones[0].upload(
                OutboxEntry(sequence: 1, at: server.clock.now, content: .receipt(.opened, message: message, run: 1)))
            let everyone = try await run(to: ["everyone": true], reaching: 3)
            #expect(try await app.members(of: ["campaign": first, "was": "sent"]) == ["p1", "p2"])
            #expect(try await app.members(of: ["campaign": first, "was": "opened"]) == ["p1"])
            #expect(try await app.members(of: ["campaign": everyone, "was": "sent"]) == ["p1", "p2", "p3"])
            #expect(try await app.members(of: ["campaign": everyone, "was": "received"]) == [])

            let rule: JSONValue = ["not": ["campaign": first, "was": "opened"]]
            let segment = try await app.api.call("POST", "/segments", ["name": "Unmoved", "rule": rule]).text("id")
            let second = try await run(to: ["segment": segment.json], reaching: 2)
            #expect(try await app.members(of: ["campaign": second, "was": "sent"]) == ["p2", "p3"])
        }
    }

    @Test func scansThatNeverEndHoldUpNoOtherCall() async throws {
        try await TestServer.withApp { server, app in
            let (gate, started) = (DispatchSemaphore(value: 0), Locked(0))
            let scans = (0..<8).map { _ in
                Task {
                    try await server.database.scan { _ in
                        started.withLock { $0 += 1 }
                        gate.wait()
                    }
                }
            }
            try await finally {
                for _ in scans { gate.signal() }
                for scan in scans { _ = await scan.result }
            } after: {
                try await eventually("the scans have their threads") { started.current == Database.scanThreads }
                #expect(try await app.api.list("segments", at: "/segments") == [])
            }
        }
    }
}

extension TestApp {
    /// The ids of up to ten people that the rule holds for, in order.
    func members(of rule: JSONValue) async throws -> [String] {
        let preview = try await api.call("POST", "/segments/preview", ["rule": rule])
        return (preview["sample"]?.array ?? []).compactMap { $0["person_id"]?.string }.sorted()
    }
}
