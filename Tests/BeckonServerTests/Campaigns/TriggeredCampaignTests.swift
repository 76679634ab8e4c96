import BeckonRuntime
import BeckonSandbox
import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct TriggeredCampaignTests {
    private static let basket: JSONValue = [
        "event": "basket", "where": [["property": "total", "is": "greater", "value": 10]], "delay": 3600,
        "unless": ["event": "purchase"], "stale_after": 7200,
    ]

    @Test func anAbandonedBasketIsRecalledUnlessItIsBought() async throws {
        try await TestServer.withApp { server, app in
            let rows = (1...6).map { "\(TestApp.token($0)),p\($0),de-DE\n" }
            try await app.importDevices("token,person_id,language\n" + rows.joined())
            let text: JSONValue = "{{ event.item }}: {{ event.total | number: 2 }}"
            let campaign = try await app.startCampaign(when: Self.basket, ["message": ["push": ["body": text]]])
            let tea: JSONValue = ["item": "Tea", "total": 20, "card": "secret"]
            let start = server.clock.now
            try await server.pass(hours: 4)

            for person in ["p1", "p2"] { try await app.track("basket", tea, by: person) }
            try await app.track("basket", ["item": "Bag", "total": 1], by: "p3")
            try await app.track("basket", ["total": 20], by: "p6")
            try await server.pass(hours: 0.5)
            try await app.track("basket", ["item": "Pot", "total": 1234.5, "card": "secret"], by: "p1")
            try await app.track("purchase", by: "p2")
            // Two phones that were offline: one's owner has bought on the web since, and the other's basket is old.
            try await app.track("purchase", by: "p4")
            try await app.track("basket", tea, by: "p4", at: server.clock.now.adding(seconds: -60))
            try await app.track("basket", tea, by: "p5", at: start)

            try await server.pass(hours: 0.9)
            #expect(app.pushes.isEmpty, "The second basket starts the wait over.")
            #expect(try await app.api.call("GET", campaign)["waiting"] == 2)
            try await server.pass(hours: 0.1)
            #expect(app.pushes.map(\.body) == ["Pot: 1.234,50"])
            #expect(
                try await app.skips(of: campaign).sorted()
                    == ["p2 cancelled_by_event", "p4 cancelled_by_event", "p5 stale_event", "p6 unusable_event"])
            let report = try await app.api.call("GET", campaign)
            #expect(report.counts == ["entered": 1, "accepted": 1])
            let messages = try await app.api.list("messages", at: "/messages?campaign=\(report.text("id"))")
            #expect(messages[0]["content"]?["event"] == ["item": "Pot", "total": 1234.5])
        }
    }

    @Test func aPurchaseAlsoTakesBackAReminderThatQuietHoursHold() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 3)
            try await app.api.call("PATCH", "/settings", ["quiet_hours": ["from": "21:00", "until": "08:00"]])
            try await server.passUntil(utcHour: 22)
            let campaign = try await app.startCampaign(when: Self.basket)
            for person in ["p1", "p2"] { try await app.track("basket", ["total": 20], by: person) }
            try await server.pass(hours: 2)
            try await app.track("purchase", by: "p1")
            try await server.passUntil(utcHour: 8)
            #expect(app.pushCounts(2) == [0, 1])

            try await app.track("basket", ["total": 20], by: "p3")
            try await app.api.call("POST", "\(campaign)/stop")
            try await app.track("basket", ["total": 20], by: "p1")
            try await server.pass(hours: 1)
            #expect(app.pushes.count == 1)
            #expect(try await app.skips(of: campaign) == ["p1 cancelled_by_event", "p3 campaign_over"])
        }
    }

    @Test func audienceTopicAndReentryAreJudgedAsItFires() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(
                "token,person_id,plan\n" + (1...3).map { "\(TestApp.token($0)),p\($0),gold\n" }.joined())
            try await app.addTopic("tips", isMarketing: false)
            // "Has not been back for a minute."
            let campaign = try await app.startCampaign(
                when: ["event": "visit", "delay": 60, "unless": ["event": "visit"]],
                ["to": ["segment": app.goldSegment()], "topic": "tips", "reentry": ["after": 3600]])
            for person in ["p1", "p2", "p3"] { try await app.track("visit", by: person) }
            try await app.setAttributes(of: "p2", ["plan": "free"])
            try await app.choose("tips", false, for: "p3")
            for hours in [0.1, 1, 0.1] {
                try await server.pass(seconds: 60)
                try await server.pass(hours: hours)
                try await app.track("visit", by: "p1")
            }
            #expect(app.pushCounts(3) == [2, 0, 0])
            #expect(try await app.skips(of: campaign) == ["p2 not_in_audience", "p3 topic_off", "p1 already_entered"])
            #expect(try await app.api.list("skips", at: "\(campaign)/skips?person_id=p3").count == 1)
        }
    }

    @Test func aPhonesEventsSetItOffButItsOwnMessageDoesNot() async throws {
        try await TestServer.withApp { server, app in
            let phone = try await FeedDevice(as: "p1", of: app, on: server)
            let orders = try await app.startCampaign(
                when: ["event": "order"], ["message": ["inbox": ["subject": "Order {{ event.id }}"]]])
            let echo = try await app.startCampaign(
                when: ["event": "beckon.inbox_opened"], ["message": ["inbox": ["subject": "Echo"]]])
            try await phone.upload(
                .event(name: "order", properties: ["id": 1]), .event(name: "order", properties: ["id": 2]))
            try await server.settle()
            #expect(try await phone.subjects() == ["Order 1", "Order 2"])

            for subject in ["Order 1", "Echo"] {
                try await phone.mark(#require(phone.inbox.values.first { $0.subject == subject }).id, .open)
                try await server.settle()
                #expect(try await phone.subjects() == ["Echo", "Order 1", "Order 2"])
            }
            #expect(try await app.skips(of: echo) == ["p1 own_message"])
            #expect(
                try await app.api.call("GET", orders).counts == [
                    "entered": 2, "accepted": 2, "received": 1, "opened": 1,
                ])
        }
    }

    @Test func anEntryBeforeLogInStillCountsAfterIt() async throws {
        try await TestServer.withApp { server, app in
            try await app.addTopic("tips", isMarketing: false)
            let campaign = try await app.startCampaign(
                when: ["event": "visit"],
                [
                    "topic": "tips", "reentry": "never", "message": ["inbox": ["subject": "Welcome"]],
                    "conversion": ["event": "order", "window": 60],
                ])
            // Ana has only a skip to her name.
            try await app.setAttributes(of: "ana")
            try await app.choose("tips", false, for: "ana")
            try await app.track("visit", by: "ana")
            let phone = try await FeedDevice(as: nil, of: app, on: server)
            try await phone.upload(.event(name: "visit", properties: [:]))
            try await server.pass(seconds: 1)
            try await phone.upload(.event(name: "order", properties: [:]))

            try await phone.change { $0.stream = "second" }
            var request = SessionRequest(stream: "second", personID: "ana", proof: app.proof(for: "ana"))
            (request.follows, request.isFirst) = ("first", true)
            try await phone.api.call("POST", DeviceAPI.sessions, request.json)
            try await app.track("visit", by: "ana")
            try await server.settle()
            #expect(try await app.skips(of: campaign) == ["ana topic_off", "ana already_entered"])
            #expect(try await app.api.call("GET", "\(campaign)/results")["groups"]?.array?.first?["converted"] == 1)
            #expect(try await app.edit(campaign, ["conversion": .null]).json["field"] == "conversion")
        }
    }

    @Test func whatACampaignKeepsServesSegmentsAndIsPrunedAndErased() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices("token,person_id\n\(TestApp.token(1)),wilhelmina\n\(TestApp.token(2)),p2\n")
            try await app.api.call("PATCH", "/settings", ["caps": [["limit": 9, "days": 1]]])
            let campaign = try await app.startCampaign(
                when: ["event": "basket"],
                [
                    "to": ["people": ["wilhelmina"]], "reentry": "never",
                    "message": ["push": ["body": "{{ event.item }}"]],
                ])
            try await app.startCampaign(when: ["event": "basket", "delay": 999_999])
            for person in ["p2", "wilhelmina", "wilhelmina"] {
                try await app.track("basket", ["item": person == "p2" ? "Tea" : "Theremin"], by: person)
            }
            try await server.settle()
            let rule: JSONValue = try await ["campaign": app.api.call("GET", campaign).text("id").json, "was": "sent"]
            #expect(try await app.api.call("POST", "/segments/preview", ["rule": rule])["people"] == 1)
            let export = try await app.api.call("GET", "/people/wilhelmina/export")
            #expect(["entries", "waiting", "skips"].allSatisfy { export["campaigns"]?[$0]?.array?.count == 1 })
            #expect(export["counted_against_caps"]?.array?.count == 1)

            _ = try await app.api.send("DELETE", "/people/wilhelmina")
            #expect(
                try await server.traces(of: ["wilhelmina", "Theremin"], person: 1, device: 1) == ["erasures.person_id"])
            #expect(try await app.skips(of: campaign) == ["p2 not_in_audience"])

            server.clock.advance(seconds: 3 * 86_400)
            try await app.api.call("PATCH", "/retention", ["outcomes_days": 1])
            try await eventually("the skips are pruned") { try await app.skips(of: campaign).isEmpty }
            #expect(try await app.api.call("GET", "\(campaign)/skips")["reasons"]?.array?.count == 2)
        }
    }
}
