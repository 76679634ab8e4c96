import BeckonSandbox
import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct SendingRuleTests {
    private static let night: JSONValue = ["from": "21:00", "until": "08:00"]

    @Test func quietHoursDeferUntilTheMessageExpiresAcrossARestart() async throws {
        try await TestStorage.with { storage in
            let clock = ManualClock()
            let (app, message) = try await TestServer.run(on: storage, clock: clock) { server -> (TestApp, String) in
                let app = try await server.createApp()
                try await app.importDevices(in: "UTC", "Asia/Tokyo", "Pacific/Honolulu", "")
                try await app.api.call("PATCH", "/settings", ["quiet_hours": Self.night, "time_zone": "Asia/Tokyo"])
                // 04:00 in Honolulu and 23:00 in Tokyo.
                try await server.passUntil(utcHour: 14)
                let message = try await app.post(["body": "Sale"])
                let brief = try await app.post(["body": "Brief", "expires_in": 18_000], to: ["p2", "p3"])
                try await app.send(["body": "Code"], with: ["transactional": true])
                try await app.send(["silent": true], to: ["p2"])
                try await server.settle()
                #expect(
                    (1...4).map { app.bodies(to: $0).sorted() } == [["Code", "Sale"], ["Code"], ["Code"], ["Code"]])
                #expect(try await app.outcomes(of: app.report(brief)) == ["p2": "skipped quiet_hours"])
                let why = try await app.api.call("GET", "/messages/\(message)/explanation?person_id=p2")
                #expect(why["sentence"] == "The message is waiting for the quiet hours to end.")
                return (app, message)
            }
            try await TestServer.run(on: storage, clock: clock) { server in
                app.move(to: server.url)
                try await server.passUntil(utcHour: 17.9)
                #expect(app.bodies(to: 3) == ["Code"])
                try await server.passUntil(utcHour: 18)
                #expect(app.bodies(to: 3).sorted() == ["Brief", "Code", "Sale"] && app.bodies(to: 2) == ["Code"])

                try await app.api.call("PATCH", "/settings", ["quiet_hours": .null])
                #expect(try await app.wait(for: message, step: 2).counts == ["targeted": 4, "accepted": 4])
            }
        }
    }

    @Test func capsCountPeopleAndHoldWhenMessagesRace() async throws {
        try await TestServer.withApp { server, app in
            // Each has two devices, and there are more than a page of them.
            let rows = (1...500).map { "\(TestApp.token($0)),p\(($0 + 1) / 2)\n" }
            try await app.importDevices("token,person_id\n" + rows.joined())
            try await app.api.call(
                "PATCH", "/settings", ["caps": [["limit": 2, "days": 1], ["limit": 3, "hours": 48]]])
            try await server.passUntil(utcHour: 22)
            // Neither of these counts.
            try await app.send(["body": "{{ nickname }}"], to: ["p1"])
            try await app.send(["silent": true], to: ["p250"])

            try await app.api.call("POST", "/marketing/pause")
            var messages: [String] = []
            for number in 1...4 { messages.append(try await app.post(["body": "\(number)".json])) }
            try await app.api.call("POST", "/marketing/resume")
            try await server.settle()
            let bodies = Dictionary(grouping: app.pushes, by: \.token).mapValues { $0.compactMap(\.body).sorted() }
            for person in 1...250 {
                let first = bodies[TestApp.token(2 * person - 1)]
                #expect(first?.count == 2 && first == bodies[TestApp.token(2 * person)])
            }
            var skipped = 0
            for message in messages { skipped += try await app.report(message).counts["skipped"] ?? 0 }
            #expect(skipped == 1000)

            func sendToOne(_ more: [String: JSONValue] = [:]) async throws -> String? {
                try await app.outcomes(of: app.wait(for: app.post(to: ["p1"], with: more), step: 2))["p1"]
            }
            #expect(try await sendToOne(["transactional": true]) == "accepted")
            #expect(try await sendToOne() == "skipped capped")
            try await server.passUntil(utcHour: 0)
            #expect(try await [sendToOne(), sendToOne()] == ["accepted", "skipped capped"])
            try await server.pass(hours: 46.1)
            #expect(try await sendToOne() == "accepted")
        }
    }

    @Test func sendRatesAreSharedAndSkipsCostNothing() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 12)
            try await app.api.call("PATCH", "/settings", ["send_rate": 120])
            _ = try await app.post(["body": "{{ nickname }}"])
            try await server.settle()
            for people in [["p1", "p2", "p3", "p4"], ["p5", "p6", "p7", "p8"]] { _ = try await app.post(to: people) }
            _ = try await app.post(to: ["p9", "p10"], with: ["transactional": true])
            _ = try await app.post(to: ["p11", "p12"], with: ["transactional": true, "send_rate": 1])
            var counts: [Int] = []
            for _ in 1...3 {
                try await server.settle()
                counts.append(app.pushCounts(8).reduce(0, +))
                server.clock.advance(seconds: 1)
            }
            #expect(counts == [1, 3, 5])
            #expect(app.pushCounts(12).suffix(4) == [1, 1, 1, 0])
            // A long wait is not saved up for a burst.
            try await server.settle()
            try await app.api.call("PATCH", "/settings", ["send_rate": .null])
            try await server.pass(seconds: 60)
            #expect(app.pushCounts(12).allSatisfy { $0 == 1 })
        }
    }

    @Test func aTopicHoldsForPushesAndTheInboxEvenIfTransactional() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 2)
            try await app.addTopic("offers", isMarketing: true)
            try await app.addTopic("orders", isMarketing: false)
            try await app.choose("offers", true, for: "p1")
            try await app.choose("orders", false, for: "p1")

            let offer = try await app.send(with: ["topic": "offers", "inbox": ["subject": "Offer"]])
            #expect(try await app.outcomes(of: offer) == ["p1": "accepted", "p2": "skipped topic_off"])
            let order = try await app.post(
                parts: ["topic": "orders", "transactional": true, "inbox": ["subject": "Order"]], to: ["p1", "p2"])
            #expect(try await app.outcomes(of: app.report(order)) == ["p1": "skipped topic_off"])
            #expect(try await [app.inboxSubjects(of: "p1"), app.inboxSubjects(of: "p2")] == [["Offer"], ["Order"]])
            let why = try await app.api.call("GET", "/messages/\(order)/explanation?person_id=p1").text("sentence")
            #expect(why.contains("not subscribed"))

            let unknown: JSONValue = ["to": ["everyone": true], "topic": "gossip", "push": ["body": "Hi"]]
            #expect(try await app.api.send("POST", "/messages", unknown).json["field"] == "topic")
        }
    }

    @Test func oneSwitchHoldsAllMarketingButNothingTransactional() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 3)
            let slow = try await app.post(["body": "Slow"], with: ["send_rate": 1])
            let later = try await app.post(
                ["body": "Later"], with: ["send_at": server.clock.now.adding(seconds: 60).json])
            try await server.settle()
            #expect(try await app.api.call("POST", "/marketing/pause")["marketing_paused"] == true)
            let new = try await app.post(["body": "New"], with: ["inbox": ["subject": "New"]])
            try await app.startCampaign(when: [:])
            try await app.send(["body": "Code"], with: ["transactional": true])
            try await app.api.call("POST", "/messages/\(slow)/resume")
            try await server.pass(hours: 1)

            #expect(app.bodies(to: 3) == ["Code"])
            #expect(try await app.inboxSubjects(of: "p3") == [])
            for message in [slow, later, new] {
                #expect(try await app.report(message)["pause"]?["cause"] == "marketing")
            }
            try await app.api.call("POST", "/messages/\(later)/pause")

            try await app.api.call("POST", "/marketing/resume")
            try await server.pass(seconds: 61)
            #expect(app.bodies(to: 3).sorted() == ["Code", "Hello", "New", "Slow"])
            #expect(try await app.inboxSubjects(of: "p3") == ["New"])
        }
    }
}
