import BeckonTestSupport
import BeckonTesting
import BeckonWire
import Foundation
import Testing

@testable import BeckonServer

@Suite struct ServerTopicTests {
    @Test func topicsAreDefinedOrderedArchivedAndLimited() async throws {
        try await TestServer.withApp { server, app in
            try await app.defineTopics()
            let news = try await app.api.call("PUT", "/topics/news", ["title": "News", "position": 0])
            #expect(news["marketing"] == true && news["archived"] == false)
            #expect(try await app.api.call("PUT", "/topics/orders", ["title": "Parcels"])["marketing"] == false)
            let names = try await app.api.list("topics", at: "/topics", limit: 1).map { try $0.text("name") }
            #expect(names == ["news", "orders", "offers"])

            try await app.choose("news", true)
            for _ in 1...2 { try await app.api.call("DELETE", "/topics/news") }
            #expect(try await app.topicsOn() == ["orders"])
            #expect(try await app.api.call("GET", "/topics/news")["archived"] == true)
            try await app.api.call("PUT", "/topics/news", ["title": "News"])
            #expect(try await app.topicsOn() == ["news", "orders"])

            let viewer = try await server.addUser(.viewer, to: app).api(app)
            let other = try await server.createApp(withCredentials: false).api
            let refusals = try await [
                app.api.send("PUT", "/topics/a%20b", ["title": "A"]),
                app.api.send("PUT", "/topics/a", ["title": "A", "colour": "red"]),
                app.api.send("DELETE", "/topics/a"), other.send("GET", "/topics/news"),
                app.api.send("PUT", "/people/bo/topics/a", ["on": true]), app.api.send("GET", "/people/bo/topics"),
                viewer.send("PUT", "/topics/a", ["title": "A"]),
                viewer.send("PUT", "/people/ana/topics/news", ["on": false]),
            ]
            #expect(refusals.map(\.status) == [400, 400, 404, 404, 404, 404, 403, 403])

            for number in 3..<TopicDefinition.maximumCount {
                try await app.api.call("PUT", "/topics/t\(number)", ["title": "More"])
            }
            #expect(try await app.api.send("PUT", "/topics/a", ["title": "A"]).detail.contains("100 topics"))
            try await app.api.call("PUT", "/topics/news", ["title": "Still editable"])
        }
    }

    @Test func everyChoiceIsKeptAndTheLatestHolds() async throws {
        try await TestServer.withApp(verifyIdentity: false) { server, app in
            try await app.defineTopics()
            let start = server.clock.now
            let device = try await TestDevice(1, of: app)
            func choose(_ isOn: Bool, _ sequence: Int64, at seconds: Double, knowing known: Timestamp? = nil)
                async throws
            {
                let content = OutboxEntry.Content.topic("offers", isOn: isOn, replacing: known)
                let entry = OutboxEntry(sequence: sequence, at: start.adding(seconds: seconds), content: content)
                try await device.upload(entry)
            }

            try await app.choose("offers", true, for: "p1", at: start.adding(seconds: 200))
            // The phone chose earlier, and had not heard of the backend's choice.
            try await choose(false, 1, at: -5)
            #expect(try await app.topicsOn(for: "p1") == ["orders", "offers"])
            // Its clock is slow, but it shows that it knew.
            try await choose(false, 2, at: -4, knowing: start)
            #expect(try await app.topicsOn(for: "p1") == ["orders"])
            // Its clock was set back, but its own choices keep their order.
            try await choose(true, 3, at: -8)
            #expect(try await app.choose("offers", false, for: "p1", at: start.adding(seconds: -60))["on"] == true)

            let agent = try await server.addUser(.agent, to: app).api(app)
            for _ in 1...2 { try await agent.call("PUT", "/people/p1/topics/offers", ["on": false]) }
            let history = try await app.api.list("choices", at: "/people/p1/choices", limit: 2)
            #expect(history.map { $0["source"] } == ["console", "console", "sdk", "sdk", "api", "sdk", "api"])
            #expect(history[2]["device_id"] == device.id.json && history[4]["at"] == start.json)
            let events = try await app.events(of: "p1")
            #expect(events.map { $0["name"]?.string?.dropFirst("beckon.topic_".count) } == ["on", "off", "on", "off"])
            #expect(events.last?["properties"] == ["topic": "offers", "source": "console"])
            let audit = try await app.api.with(key: TestStorage.administratorKey).list("entries", at: "/audit")
            #expect(audit.first?["action"] == "chooseTopic" && audit.contains { $0["action"] == "createTopic" })

            // A replay revives no consent, whether its time ties or was ahead.
            for isOn in [true, false, true] { try await app.choose("offers", isOn, at: start) }
            for isOn in [false, true] { try await app.choose("orders", isOn, at: start) }
            #expect(try await app.topicsOn() == [])
            server.clock.advance(seconds: 250)
            #expect(try await app.choose("offers", true, for: "p1", at: start.adding(seconds: 200))["on"] == false)
            let ahead: JSONValue = ["on": true, "at": server.clock.now.adding(seconds: 301).json]
            #expect(try await app.api.send("PUT", "/people/p1/topics/offers", ahead).json["field"] == "at")
        }
    }

    @Test func phonesAgreeLiveInTheirOwnLanguages() async throws {
        try await TestServer.withApp { _, app in
            try await app.defineTopics()
            let (phone, tablet) = try (app.phone { $0.withholdsToken = true }, app.phone { $0.language = "de" })
            for device in [phone, tablet] { try await device.logIn("ana") }
            #expect(tablet.beckon.topics.list.topics.map(\.title) == ["Orders", "Angebote"])

            phone.beckon.topics.set("offers", isOn: true)
            try await eventually("the tablet has it") { tablet.beckon.topics.list["offers"]?.isOn == true }
            try await app.choose("offers", false)
            try await eventually("the phone follows") { phone.beckon.topics.list["offers"]?.isOn == false }
            try await app.api.call("PUT", "/topics/offers", ["title": "Deals"])
            try await eventually("it is renamed") { phone.beckon.topics.list["offers"]?.title == "Deals" }
            for name in ["offers", "orders"] { try await app.api.call("DELETE", "/topics/\(name)") }
            try await eventually("none is left") { phone.beckon.topics.list.topics.isEmpty }

            phone.beckon.topics.set("unknown", isOn: true)
            try await phone.beckon.sync()
            #expect(phone.beckon.status.lastRefusal?.contains("names no topic") == true)
        }
    }

    @Test func guestsChoicesJoinThePersonAndGoWithTheirErasure() async throws {
        try await TestServer.withApp { server, app in
            try await app.defineTopics()
            try await app.api.call("PUT", "/topics/news", ["title": "News"])
            try await app.choose("offers", false, at: server.clock.now.adding(seconds: -3_600))
            let phone = try app.phone()
            phone.beckon.topics.set("offers", isOn: true)
            phone.beckon.topics.set("orders", isOn: false)
            try await phone.beckon.sync()
            server.clock.advance(seconds: 60)
            try await app.choose("orders", true)

            // This one is still on the phone at the log-in.
            phone.isOnline = false
            phone.beckon.topics.set("news", isOn: true)
            phone.beckon.addTags(["guest"])
            phone.beckon.identify("ana")
            await phone.settle()
            phone.isOnline = true
            #expect(try await phone.beckon.topics.refresh().topics.map(\.isOn) == [true, true, true])
            #expect(try await app.api.call("GET", "/people/ana")["tags"] == ["guest"])
            let export = try await app.api.call("GET", "/people/ana/export")["topics"]
            #expect(export?["choices"]?.array?.map { $0["source"] } == ["api", "sdk", "sdk"])
            #expect(export?["history"]?.array?.count == 5)

            try await app.api.call("DELETE", "/people/ana")
            let error = await #expect(throws: BeckonError.self) { try await phone.beckon.topics.refresh() }
            await phone.settle()
            #expect(error?.code == .revoked && phone.beckon.topics.list.status == .disabled)
            #expect(phone.beckon.topics.list.topics.isEmpty)
        }
    }
}

extension TestApp {
    fileprivate func defineTopics() async throws {
        try await api.call("PUT", "/topics/orders", ["title": "Orders", "marketing": false])
        try await api.call("PUT", "/topics/offers", ["title": ["en": "Offers", "de": "Angebote"]])
    }

    @discardableResult
    fileprivate func choose(_ topic: String, _ isOn: Bool, for person: String = "ana", at time: Timestamp? = nil)
        async throws -> JSONValue
    {
        try await api.call("PUT", "/people/\(person)/topics/\(topic)", .compact(["on": isOn, "at": time]))
    }

    fileprivate func topicsOn(for person: String = "ana") async throws -> [String] {
        let topics = try await api.call("GET", "/people/\(person)/topics")["topics"]?.array ?? []
        return try topics.filter { $0["on"] == true }.map { try $0.text("name") }
    }
}
