import BeckonDatabase
import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct RetentionTests {
    private let day = 86_400.0

    @Test func oldEventsAndOutcomesGoInStepsAndTotalsStay() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            let other = try await server.createApp(verifyIdentity: false)
            let (device, others) = try await (TestDevice(1, of: app), TestDevice(1, of: other))
            func track(_ name: String, _ sequences: ClosedRange<Int64>, on device: TestDevice) async throws {
                let now = server.clock.now
                let entries = sequences.map {
                    OutboxEntry(
                        sequence: $0, at: Timestamp(milliseconds: now.milliseconds - $0),
                        content: .event(name: name, properties: [:])
                    ).json
                }
                try await device.api.call(
                    "POST", DeviceAPI.outbox,
                    OutboxUpload(stream: device.state.stream, sentAt: now, entries: entries).json)
            }
            let old = try await app.send()
            let oldID = try old.text("id")
            try await device.report(.opened, of: oldID, at: server.clock.now)
            for first: Int64 in [2, 502, 1002, 1502, 2002] { try await track("old", first...first + 499, on: device) }
            try await track("old", 1...1, on: others)
            server.clock.advance(seconds: 20 * day)
            let new = try await app.send()
            try await track("new", 3000...3000, on: device)

            #expect(try await app.api.send("PATCH", "/retention", ["events_days": 0]).json["field"] == "events_days")
            try await server.prune(app, ["events_days": 10])
            #expect(try await app.tracked(by: "p1") == ["new"])
            #expect(try await app.outcomes(of: old) == ["p1": "accepted"])

            try await server.prune(app, ["outcomes_days": 10])
            #expect(try await [app.outcomes(of: old), app.outcomes(of: new)] == [[:], ["p1": "accepted"]])
            #expect(try await server.database.read { try !$0.exists("SELECT 1 FROM receipts") })
            #expect(try await app.explain(oldID, to: "p1").hasPrefix("unknown: The message is older"))
            try await device.report(.opened, of: oldID, sequence: 3001, at: server.clock.now)
            #expect(try await app.report(oldID).counts == ["targeted": 1, "accepted": 1, "received": 1, "opened": 1])

            // The next pass comes by itself.
            try await eventually("the newer event has aged out") {
                server.clock.advance(seconds: 11 * day)
                return try await app.tracked(by: "p1") == []
            }
            #expect(try await other.tracked(by: "p1") == ["old"])
        }
    }

    @Test func aPhoneThatWasAwayStillLosesWhatWasPrunedAndKeepsItsInbox() async throws {
        try await TestServer.withApp { server, app in
            let phone = try app.phone()
            try await phone.beckon.sync()
            let key = try await phone.beckon.fetchPerson().key
            try await app.postInbox("Kept", to: [key])
            let withdrawn = try await app.postInbox("Withdrawn", to: [key])
            try await phone.beckon.sync()
            phone.isOnline = false
            await phone.settle()
            try await app.api.call("POST", "/messages/\(withdrawn)/cancel")

            server.clock.advance(seconds: 20 * day)
            try await server.prune(app, ["outcomes_days": 10])
            #expect(
                try await server.database.read { try $0.required("SELECT COUNT(*) FROM feed_items", as: Int.self) } == 1
            )
            phone.isOnline = true
            try await phone.beckon.sync()
            #expect(phone.inboxSubjects == ["Kept"])
        }
    }
}

extension TestServer {
    /// Changes the periods, and waits for the pass that this starts.
    func prune(_ app: TestApp, _ periods: JSONValue) async throws {
        clock.advance(seconds: 1)
        try await app.api.call("PATCH", "/retention", periods)
        try await eventually("the pass has ended") {
            try await app.api.call("GET", "/retention")["pruned_at"] == clock.now.json
        }
    }
}
