import BeckonRuntime
import BeckonSandbox
import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct ScheduledCampaignTests {
    private static let daily: JSONValue = ["every": "day", "time": "09:00", "time_zone": "UTC"]

    @Test func aLocalTimeReachesEachPersonOnceWhicheverWayTheyTravel() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            try await app.importDevices(in: "Asia/Tokyo", "Asia/Kolkata", "", "Pacific/Kiritimati")
            var westward = try await TestDevice(5, of: app) { $0.timeZone = "Asia/Tokyo" }
            var eastward = try await TestDevice(6, of: app) { $0.timeZone = "Pacific/Honolulu" }
            // It is already 10:00 in Kiritimati.
            try await server.passUntil(utcHour: 20)
            let tomorrow = Timestamp(day: server.clock.now.day + 1).description.prefix(10)
            let campaign = try await app.startCampaign(when: ["local": "\(tomorrow)T09:00".json])

            try await server.passUntil(utcHour: 23.9)
            #expect(app.pushes.isEmpty)
            try await server.passUntil(utcHour: 0)
            #expect(app.pushCounts(6) == [1, 0, 0, 0, 1, 0])
            try await westward.change { $0.timeZone = "Pacific/Honolulu" }
            try await server.passUntil(utcHour: 3.5)
            #expect(app.pushCounts(6) == [1, 1, 0, 0, 1, 0])
            try await eastward.change { $0.timeZone = "Asia/Tokyo" }
            try await app.importDevices("token,person_id,time_zone\n\(TestApp.token(7)),newcomer,Asia/Tokyo\n")
            try await server.passUntil(utcHour: 9)
            #expect(app.pushCounts(7) == [1, 1, 1, 0, 1, 1, 0])
            try await server.passUntil(utcHour: 21)

            let report = try await app.api.call("GET", campaign)
            #expect(report["state"] == "ended" && report.counts == ["entered": 5, "accepted": 5])
            #expect(try await app.skips(of: campaign) == ["p4 time_passed"])
            #expect(try await app.api.list("messages", at: "/messages").isEmpty)
            let messages = try await app.api.list("messages", at: "/messages?campaign=\(report.text("id"))")
            #expect(messages.map { $0.counts["accepted"] } == [2, 1, 2] && messages[0]["campaign"]?["variant"] == "A")
        }
    }

    @Test func afterDowntimeOnlyTheLatestOccurrenceFires() async throws {
        try await TestStorage.with { storage in
            let clock = ManualClock()
            let (app, campaign) = try await TestServer.run(on: storage, clock: clock) { server in
                let app = try await server.createApp()
                try await app.importDevices(count: 1)
                try await server.passUntil(utcHour: 8)
                let campaign = try await app.startCampaign(when: Self.daily)
                try await server.pass(hours: 2)
                return (app, campaign)
            }
            clock.advance(seconds: 3 * 86_400)
            try await TestServer.run(on: storage, clock: clock) { server in
                app.move(to: server.url)
                try await server.pass(hours: 1)
                #expect(app.pushCounts(1) == [2])
                #expect(try await app.skips(of: campaign) == ["p1 missed_occurrence"])
                let next = Timestamp(day: clock.now.day + 1).adding(seconds: 9 * 3600)
                #expect(try await app.api.call("GET", campaign)["next_at"] == next.json)
            }
        }
    }

    @Test func aCampaignCanBeEditedPausedAndGivenAnEnd() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(
                "token,person_id,plan\n\(TestApp.token(1)),p1,gold\n\(TestApp.token(2)),p2,free\n")
            try await server.passUntil(utcHour: 8)
            let campaign = try await app.startCampaign(
                when: Self.daily, ["to": ["segment": app.goldSegment()], "reentry": "never"])
            try await server.passUntil(utcHour: 9)
            try await app.setAttributes(of: "p2", ["plan": "gold"])
            try await server.passUntil(utcHour: 9)
            #expect(app.pushCounts(2) == [1, 1])
            #expect(try await app.skips(of: campaign) == ["p1 already_entered"])

            let later: JSONValue = ["every": "day", "time": "10:00", "time_zone": "UTC"]
            let edit: [String: JSONValue] = ["when": later, "reentry": "always", "message": ["push": ["body": "New"]]]
            #expect(try await app.edit(campaign, edit).json["revision"] == 2)
            #expect(try await app.edit(campaign, ["revision": 1]).status == 409)
            #expect(try await app.edit(campaign, ["when": ["event": "basket"]]).json["field"] == "when")
            try await server.passUntil(utcHour: 10)
            #expect(app.pushCounts(2) == [1, 1], "A new time of day does not send twice in a day.")

            try await app.api.call("POST", "\(campaign)/pause")
            try await server.pass(hours: 25)
            try await app.api.call("POST", "\(campaign)/resume")
            try await app.edit(campaign, ["ends_at": server.clock.now.adding(seconds: 30 * 3600).json])
            try await server.passUntil(utcHour: 10)
            #expect(app.bodies(to: 1) == ["Hello", "New"])
            #expect(try await app.skips(of: campaign).contains("p1 missed_occurrence"))
            #expect(try await app.state(of: campaign) == "ended")
            #expect(try await app.edit(campaign, ["ends_at": .null]).status == 409)
        }
    }

    @Test func stoppingAndTheEndDateAlsoHoldForWhatQuietHoursDefer() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 1)
            try await app.api.call("PATCH", "/settings", ["quiet_hours": ["from": "21:00", "until": "08:00"]])
            try await server.passUntil(utcHour: 22)
            let stopped = try await app.startCampaign(when: [:])
            let brief = try await app.startCampaign(when: [:], ["ends_at": server.clock.now.adding(seconds: 3600).json])
            try await server.settle()
            #expect(try await [app.state(of: stopped), app.state(of: brief)] == ["active", "ended"])
            try await app.api.call("POST", "\(stopped)/stop")
            try await server.pass(hours: 12)
            #expect(app.pushes.isEmpty)
            let reason = try await app.api.call("GET", "\(brief)/skips")["reasons"]?.array?.first
            #expect(reason?["reason"] == "quiet_hours" && reason?["unit"] == "devices")
        }
    }

    @Test func aPauseHoldsThroughNewCredentialsAndACorrectedTimeStillComes() async throws {
        try await TestServer.withApp { server, _ in
            let app = try await server.createApp(withCredentials: false)
            try await app.importDevices(in: "Asia/Tokyo")
            try await server.passUntil(utcHour: 3)
            let today = Timestamp(day: server.clock.now.day).description.prefix(10)
            let (held, mistimed) = try await (
                app.startCampaign(when: [:]), app.startCampaign(when: ["local": "\(today)T09:00".json])
            )
            let soon = [60, 120].map { server.clock.now.adding(seconds: $0).json }
            let overdue = try await app.startCampaign(when: ["at": soon[0]], ["ends_at": soon[1]])
            try await eventually("it waits for credentials") {
                try await app.api.list(
                    "messages", at: "/messages?state=paused&campaign=\(held.split(separator: "/")[1])"
                ).count == 1
            }
            for campaign in [held, overdue] { try await app.api.call("POST", "\(campaign)/pause") }
            try await app.putCredentials()
            let states = try await app.api.list("messages", at: "/messages?campaign=\(held.split(separator: "/")[1])")
            #expect(states.map { $0["pause"]?["cause"] } == ["requested"])
            try await eventually("the time has passed") { try await app.skips(of: mistimed) == ["p1 time_passed"] }
            server.clock.advance(seconds: 600)

            for campaign in [held, overdue] { try await app.api.call("POST", "\(campaign)/resume") }
            try await app.edit(mistimed, ["when": ["local": "\(today)T15:00".json]])
            try await server.passUntil(utcHour: 6)
            #expect(app.pushCounts(1) == [2])
            #expect(try await app.skips(of: overdue) == ["p1 campaign_over"])
        }
    }

    @Test func twoServersFireEachOccurrenceAndTriggerOnce() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 30)
            try await app.startCampaign(when: ["at": server.clock.now.adding(seconds: 60).json])
            try await app.startCampaign(when: ["event": "basket", "delay": 60])
            for person in 1...30 { try await app.track("basket", by: "p\(person)") }
            server.clock.advance(seconds: 60)
            // Each of these does what another server would.
            try await withThrowingTaskGroup(of: Void.self) { group in
                for _ in 1...3 { group.addTask { while try await Chore.campaigns.step(server.server.services) {} } }
                try await group.waitForAll()
            }
            try await server.settle()
            #expect(app.pushCounts(30).allSatisfy { $0 == 2 })
        }
    }

    @Test func aBadCampaignIsRefusedByItsFieldAndARepeatIsHarmless() async throws {
        try await TestServer.withApp { server, app in
            let (past, soon) = (server.clock.now.adding(seconds: -9), server.clock.now.adding(seconds: 9))
            let variant: JSONValue = ["name": "A", "message": ["push": ["body": "Hi"]]]
            let cases: [(when: JSONValue, more: [String: JSONValue], field: String)] = [
                (["at": past.json], [:], "when"), ([:], ["ends_at": past.json], "ends_at"),
                (["local": "2999-01-01T09:00"], ["ends_at": soon.json], "ends_at"),
                ([:], ["message": ["push": ["body": "{{ event.total }}"]]], "message.push"),
                ([:], ["message": ["push": ["body": "{{"]]], "message.push.body"),
                ([:], ["message": .null, "variants": [variant, variant]], "variants[1].name"),
                ([:], ["to": ["segment": "seg_none"]], "to.segment"), ([:], ["reentry": "often"], "reentry"),
                (["event": "basket", "delay": -1], [:], "when.delay"), ([:], ["holdout": 100], "holdout"),
            ]
            for (when, more, field) in cases {
                let reply = try await app.api.send("POST", "/campaigns", TestApp.campaign(when: when, more))
                #expect(reply.status == 400 && reply.json["field"] == field.json, "\(reply.text)")
            }
            let key = ["Idempotency-Key": "once"]
            for _ in 1...2 {
                _ = try await app.api.send("POST", "/campaigns", TestApp.campaign(when: Self.daily), headers: key)
            }
            #expect(
                try await app.api.send("POST", "/campaigns", TestApp.campaign(when: [:]), headers: key).status == 422)
            #expect(try await app.api.list("campaigns", at: "/campaigns?state=active").count == 1)
        }
    }
}
