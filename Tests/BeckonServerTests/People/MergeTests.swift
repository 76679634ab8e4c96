import BeckonTestSupport
import BeckonTesting
import BeckonWire
import Testing

@Suite struct MergeTests {
    @Test(arguments: [false, true]) func anAnonymousHistoryJoinsThePersonAtFirstLogIn(isKnownAlready: Bool) async throws
    {
        try await TestServer.withApp { server, app in
            let own: JSONValue = ["attributes": ["name": "Ana"], "add_tags": ["known"]]
            if isKnownAlready { try await app.api.call("PATCH", "/people/ana", own) }
            let phone = try app.phone()
            phone.beckon.setAttributes(["name": "Guest", "size": 1])
            phone.beckon.track("browsed")
            let key = try await phone.beckon.fetchPerson().key
            try await phone.beckon.sync()
            try await app.api.call("PATCH", "/people/\(key)", ["add_tags": ["anonymous"]])
            let broadcast = try await app.send(with: ["inbox": ["subject": "For all"]]).text("id")
            let single = try await app.send(to: [key], with: ["inbox": ["subject": "For you"]]).text("id")
            try await phone.beckon.sync()
            phone.beckon.inbox.markRead(try await phone.beckon.inbox.message(id: broadcast))
            try await phone.beckon.sync()
            if !isKnownAlready { try await app.api.call("PATCH", "/people/ana", own) }

            // These upload only after the log-in.
            server.clock.advance(seconds: 5)
            phone.isOnline = false
            phone.beckon.track("late")
            phone.beckon.setAttributes(["name": "Still a guest", "size": 2])
            phone.beckon.identify("ana")
            try await phone.relaunch()
            phone.isOnline = true
            try await phone.beckon.sync()

            let ana = try await app.person("ana")
            #expect(ana["attributes"] == ["name": "Ana", "size": 2] && ana["tags"] == ["anonymous", "known"])
            #expect(try await app.tracked(by: "ana").sorted() == ["browsed", "late"])
            #expect(try await app.api.send("GET", "/people/\(key)").status == 404)
            #expect(phone.inboxSubjects == ["For you", "For all"] && phone.beckon.inbox.contents.unreadCount == 1)
            let verdicts = try await app.api.list("entries", at: "/people/ana/timeline").compactMap {
                $0["verdict"]?.string
            }
            #expect(verdicts == ["delivered", "opened"])
            #expect(try await app.outcomes(of: app.report(single)) == ["ana": "accepted"])

            for message in [broadcast, single] { try await app.api.call("POST", "/messages/\(message)/cancel") }
            try await phone.beckon.sync()
            #expect(phone.inboxSubjects == [])
        }
    }

    @Test(arguments: [false, true]) func aSharedPhoneGivesNobodyAnothersHistory(isOffline: Bool) async throws {
        try await TestServer.withApp { _, app in
            let phone = try app.phone()
            phone.isOnline = !isOffline
            for (event, next) in [
                ("first", "ana"), ("by_ana", nil), ("between", "ben"), ("by_ben", nil), ("after", "ana"),
            ] {
                phone.beckon.track(event)
                if !isOffline { try await phone.beckon.sync() }
                if let next { phone.beckon.identify(next, proof: app.proof(for: next)) } else { phone.beckon.logout() }
            }
            phone.isOnline = true
            try await phone.beckon.sync()
            #expect(try await app.tracked(by: "ana").sorted() == ["by_ana", "first"])
            #expect(try await app.tracked(by: "ben") == ["by_ben"])
        }
    }

    @Test func somebodyWhoLogsInAgainOnTheirOwnPhoneKeepsWhatTheyDidMeanwhile() async throws {
        try await TestServer.withApp { _, app in
            let phone = try app.phone()
            try await phone.logIn("ana")
            phone.beckon.logout()
            phone.beckon.track("meanwhile")
            try await phone.beckon.sync()
            try await phone.logIn("ana")
            #expect(try await app.tracked(by: "ana") == ["meanwhile"])
        }
    }

    @Test func aStreamThatHasJoinedAPersonIsNoWayToBecomeThem() async throws {
        try await TestServer.withApp(verifyIdentity: false) { _, app in
            var device = try await TestDevice(1, of: app)
            for (stream, person, follows) in [("second", "p1", "anonymous"), ("third", "p2", "first")] {
                try await device.change { $0.stream = stream }
                let request = SessionRequest(stream: stream, personID: person, follows: follows, isFirst: true)
                try await device.api.call("POST", DeviceAPI.sessions, request.json)
            }
            #expect(try await app.search("").sorted() == ["p1", "p2"])
            try await device.change { $0.stream = "anonymous" }
            #expect(try await device.description["person_id"] == .null)
        }
    }

    @Test func aLatePushForTheLastOwnerIsNotInTheNextOnesHistory() async throws {
        try await TestServer.withApp(verifyIdentity: false) { _, app in
            var device = try await TestDevice(1, of: app)
            let messages = try await [app.send(to: ["p1"]).text("id"), app.send().text("id")]
            try await device.change { $0.stream = "awaiting" }
            for message in messages {
                try await device.api.call("POST", DeviceAPI.deliveries, DeliveryReport(message: message, run: 1).json)
            }
            try await device.openSession(for: "ben")
            #expect(try await app.events(of: "ben").map { $0["message_id"] } == [messages[1].json])
        }
    }

    @Test func onlyAnAnonymousImportedPersonFollowsTheirToken() async throws {
        try await TestServer.withApp { _, app in
            try await app.importDevices(
                "token,person_id,city\n\(TestApp.token(1)),,Oslo\n\(TestApp.token(2)),ben,Rome\n")
            let (first, second) = try (
                app.phone { $0.token = TestApp.token(1) }, app.phone { $0.token = TestApp.token(2) }
            )
            try await first.beckon.sync()
            try await first.logIn("ana")
            try await second.logIn("cy")
            #expect(try await app.person("ana")["attributes"] == ["city": "Oslo"])
            #expect(try await app.person("cy")["attributes"] == [:])
            #expect(try await app.search("").sorted() == ["ana", "ben", "cy"])
        }
    }
}
