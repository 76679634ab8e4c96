import BeckonSandbox
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct ScheduledMessageTests {
    @Test func aScheduledMessageGoesToWhoeverIsThereByThen() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 1)
            let later = ["send_at": server.clock.now.adding(seconds: 3600).json]
            let broadcast = try await app.post(
                ["body": "All"], with: later.merging(["inbox": ["subject": "All"]]) { $1 })
            let named = try await app.post(["body": "Two", "expires_in": 60], to: ["p2"], with: later)
            let cancelled = try await app.post(["body": "Never"], with: later)
            #expect(try await app.api.list("messages", at: "/messages?state=scheduled").count == 3)
            try await app.api.call("POST", "/messages/\(cancelled)/cancel")
            try await app.importDevices("token,person_id\n\(TestApp.token(2)),p2\n")

            try await server.pass(seconds: 3590)
            #expect(app.pushes.isEmpty)
            #expect(try await app.inboxSubjects(of: "p1") == [])
            let why = try await app.api.call("GET", "/messages/\(broadcast)/explanation?person_id=p1")
            #expect(why["sentence"] == "The message is scheduled for later.")

            try await server.pass(seconds: 10)
            #expect(app.bodies(to: 1) == ["All"] && app.bodies(to: 2).sorted() == ["All", "Two"])
            #expect(try await app.inboxSubjects(of: "p2") == ["All"])
            #expect(try await app.report(named)["unknown_people"] == [])

            let late: JSONValue = ["to": ["everyone": true], "push": ["body": "Hi"], "send_at": "2020-01-01T00:00:00Z"]
            #expect(try await app.api.send("POST", "/messages", late).detail == "`send_at` is in the past.")
        }
    }

    @Test func aSegmentIsGatheredInStretchesAndItsInboxPartStoredOnce() async throws {
        try await TestServer.withApp { server, app in
            let count = Selection.stretch + 100
            let rows = (1...count).map { "\(TestApp.token($0)),p\($0),\($0 % 7 == 0 ? "gold" : "free")\n" }
            try await app.importDevices("token,person_id,plan\n" + rows.joined())
            let to: JSONValue = try await ["segment": app.goldSegment()]
            let body: JSONValue = ["to": to, "push": ["body": "Hi {{ plan }}"], "inbox": ["subject": "For {{ plan }}"]]

            #expect(try await app.api.call("POST", "/messages/audience", ["to": to])["devices"] == 300)
            let id = try await app.api.call("POST", "/messages", body).text("id")
            let report = try await app.wait(for: id)
            #expect(report.counts == ["targeted": 300, "accepted": 300] && report["inbox"]?["people"] == 300)
            #expect(Set(app.pushes.map(\.body)) == ["Hi gold"] && report["to"]?["name"] == "Gold")
            #expect(try await server.database.read { try !$0.exists("SELECT 1 FROM feed_items") })
            #expect(try await [app.inboxSubjects(of: "p2100"), app.inboxSubjects(of: "p1")] == [["For gold"], []])
            #expect(try await app.api.call("GET", "/messages/\(id)/request") == body)
        }
    }

    @Test func approvalComesBeforeTheScheduleAndCoversCampaigns() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices("token,person_id,plan\n\(TestApp.token(1)),p1,gold\n")
            try await app.api.call("PATCH", "/settings", ["approval_above": 0])
            let author = try await server.addUser(.owner, to: app).api(app)
            let other = try await server.addUser(.marketer, to: app).api(app)
            let body: JSONValue = try await [
                "to": ["segment": app.goldSegment()], "push": ["body": "Gold"],
                "send_at": server.clock.now.adding(seconds: 120).json,
            ]
            let message = try await "/messages/" + author.call("POST", "/messages", body).text("id")
            let campaign =
                try await "/campaigns/" + author.call("POST", "/campaigns", TestApp.campaign(when: [:])).text("id")
            try await server.pass(seconds: 60)
            #expect(try await [app.state(of: message), app.state(of: campaign)] == ["paused", "awaiting_approval"])
            #expect(try await author.send("POST", "\(campaign)/approve").status == 403)
            #expect(try await author.send("POST", "\(campaign)/resume").status == 409)

            #expect(try await other.call("POST", "\(message)/approve")["state"] == "scheduled")
            try await other.call("POST", "\(campaign)/approve")
            try await server.settle()
            #expect(app.bodies(to: 1) == ["Hello"])
            try await server.pass(seconds: 60)
            #expect(app.bodies(to: 1) == ["Hello", "Gold"])
        }
    }
}
