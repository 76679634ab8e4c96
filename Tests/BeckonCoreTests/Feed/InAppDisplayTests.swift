import BeckonTestSupport
import BeckonTesting
import Foundation
import Testing

@Suite struct InAppDisplayTests {
    let server = InMemoryServer()

    init() throws { try server.changeSettings(["in_app_gap": 0]) }

    private func press(_ action: JSONValue, on phone: VirtualPhone) async throws -> String {
        let id = try server.show("Offer", blocks: [button(action)])
        await phone.settle()
        try phone.pressInAppButton("go")
        #expect(await phone.showing() == nil)
        return id
    }

    @Test func linkOpensAndLaterEventsAreCreditedToTheMessage() async throws {
        let phone = try await server.anasPhone()
        let id = try await press(["type": "open_link", "url": "shop://sale"], on: phone)
        phone.beckon.track("order")
        try await phone.beckon.sync()

        #expect(phone.openedLinks.map(\.absoluteString) == ["shop://sale"])
        #expect(server.events(of: "ana").map(\.messageID) == [id])
        #expect(server.receipts() == ["beckon.in_app_shown", "beckon.in_app_clicked"])
    }

    @Test func linkThatThePolicyForbidsIsDropped() async throws {
        let phone = try await server.anasPhone()
        _ = try await press(["type": "open_link", "url": "tel:555"], on: phone)

        #expect(phone.openedLinks.isEmpty)
    }

    @Test func buttonsCopyTrackAskAndDismiss() async throws {
        let phone = try await server.anasPhone(options: .init { $0.permission = .notDetermined })
        _ = try await press(["type": "copy_text", "text": "HALF"], on: phone)
        let id = try await press(["type": "track_event", "name": "liked", "properties": ["stars": 5]], on: phone)
        _ = try await press(["type": "request_push_permission"], on: phone)
        _ = try await press(["type": "dismiss"], on: phone)

        #expect(phone.pasteboard == "HALF")
        #expect(
            server.events(of: "ana").map { [$0.name.json, $0.messageID?.json, $0.properties["stars"]] } == [
                ["liked", id.json, 5]
            ])
        #expect(phone.beckon.status.pushObstacles.isEmpty)
        #expect(server.receipts().last == "beckon.in_app_dismissed")
    }

    @Test func pageCannotNameAnActionOrPressTwice() async throws {
        let phone = try await server.anasPhone()
        try server.show("Offer", blocks: [button(["type": "open_link", "url": "shop://sale"])])
        await phone.settle()
        let page = try #require(phone.overlay)
        page.emit(["event": "open_link", "url": "shop://other"])
        for _ in 0..<2 { page.emit(["event": "button", "id": "go", "url": "shop://other"]) }
        await phone.settle()

        #expect(phone.openedLinks.map(\.absoluteString) == ["shop://sale"])
    }

    @Test func withdrawnMessageGoesEvenWhileItShows() async throws {
        let ids = try [server.show("Wrong", ["priority": 2]), server.show("Also wrong", ["priority": 1])]
        try server.show("Right")
        let phone = try await server.anasPhone()
        #expect(await phone.showing() == "Wrong")

        ids.forEach(server.withdraw)

        #expect(await phone.showing() == "Right")
    }

    @Test func nothingOfOnePersonShowsToTheNext() async throws {
        let disk = WatchedDisk()
        server.serve(png, at: try address("ana"))
        try server.show("For Ana", ["priority": 1], blocks: [image(address("ana"))])
        try server.show("Also for Ana")
        let phone = try await server.anasPhone(options: disk.options())
        #expect(await phone.showing() == "For Ana")

        phone.isOnline = false
        phone.beckon.identify("ben")
        #expect(await phone.showing() == nil)
        let files = try disk.raw.content
        #expect(try files.sizes().keys.sorted() == ["in-app.json", "inbox.json", "topics.json"])
        #expect(try !String(decoding: files.read("in-app.json") ?? [], as: UTF8.self).contains("Ana"))

        phone.isOnline = true
        phone.beckon.identify("ana")
        #expect(await phone.showing() == "Also for Ana")
    }

    @Test func messageToEveryoneShowsOnceForEachPersonButNotAgainAtLogIn() async throws {
        let phone = try VirtualPhone(server: server)
        func send(_ id: String, to people: [String?]) {
            let record: JSONValue = ["id": id.json, "run": 1, "layout": layout(id), "created_at": phone.time(in: 0)]
            for person in people { server.sendUnchecked(inApp: record, to: person) }
        }
        send("first", to: [nil, "ana"])
        #expect(try await phone.seeAndClose() == "first")
        phone.beckon.identify("ana")
        #expect(await phone.showing() == nil)

        send("second", to: ["ana", "ben"])
        #expect(try await phone.seeAndClose() == "second")
        phone.beckon.identify("ben")
        #expect(await phone.showing() == "second")
    }

    @Test func heldMessageShowsWhenTheAppResumes() async throws {
        let phone = try await server.anasPhone()
        phone.beckon.inApp.hold()
        try server.show("Hello")
        await phone.advance(seconds: 600)
        #expect(await phone.showing() == nil)

        phone.beckon.inApp.resume()
        #expect(await phone.showing() == "Hello")
    }

    @Test func appPutsOneOffAndVetoesAnotherForGood() async throws {
        let isBusy = Locked(true)
        let vetoed = try server.show("Vetoed", ["priority": 1])
        try server.show("Put off")
        let phone = try await server.anasPhone {
            $0.inAppDecision = { $0.id == vetoed ? .discard : isBusy.current ? .later : .show }
        }
        #expect(await phone.showing() == nil)
        isBusy.withLock { $0 = false }
        await phone.advance(seconds: 30)
        #expect(try await phone.seeAndClose() == "Put off")

        try await phone.relaunch(configuration: server.configuration)
        #expect(await phone.showing() == nil)
        #expect(server.receipts().count == 2)
    }

    @Test func appThatNeverAnswersHoldsUpNoOtherMessage() async throws {
        let gate = Gate()
        let phone = try await server.anasPhone {
            $0.inAppDecision = { message in
                if message.priority > 0 { await gate.wait() }
                return .show
            }
        }
        try server.show("Unanswered", ["priority": 1])
        try server.show("Next")
        try await eventually("the app is asked") { await gate.isHolding }
        let clock = try #require(phone.manualClock)
        while clock.advance(toNextAlarmBefore: 6) {}

        #expect(await phone.showing() == "Next")
        await gate.open()
    }

    @Test func appDrawsAMessageItself() async throws {
        let gate = Gate()
        server.serve(png, at: try address("a"))
        try server.show("Own", blocks: [image(address("a")), button(["type": "copy_text", "text": "HALF"])])
        let phone = try await server.anasPhone {
            $0.inAppDecision = { _ in
                .draw { message in
                    await gate.wait()
                    return message.layout.buttons.first
                }
            }
        }
        #expect(phone.inAppMessage == nil && server.receipts() == ["beckon.in_app_shown"])
        #expect(await phone.beckon.inApp.image(at: try address("a")) == png)

        await gate.open()
        try await eventually("the button acts") { phone.pasteboard == "HALF" }
    }

    @Test func appThatDrawsIsToldOfAWithdrawal() async throws {
        let wasCancelled = Locked(false)
        let id = try server.show("Own")
        let phone = try await server.anasPhone {
            $0.inAppDecision = { _ in
                .draw { _ in
                    for await _ in AsyncStream<Never>(Never.self, { _ in }) {}
                    wasCancelled.withLock { $0 = Task.isCancelled }
                    return nil
                }
            }
        }
        server.withdraw(id)

        try await eventually("the drawing is cancelled") { wasCancelled.current }
        await phone.settle()
        #expect(server.receipts() == ["beckon.in_app_shown"])
    }

    @Test func surfaceThatCannotShowCostsNoDisplay() async throws {
        struct Flaky: SurfaceHost {
            let real: any SurfaceHost
            let works: Locked<Bool>
            func present(_ delegate: any SurfaceDelegate) -> any WebSurface {
                works.current ? real.present(delegate) : VirtualSurface()
            }
        }
        let works = Locked(false)
        var options = VirtualPhone.Options()
        options.adaptPlatform = { $0.surfaces = $0.surfaces.map { Flaky(real: $0, works: works) } }
        try server.show("Hello")
        let phone = try await server.anasPhone(options: options)
        #expect(server.receipts().isEmpty)

        works.withLock { $0 = true }
        await phone.advance(seconds: 15)
        #expect(await phone.showing() == "Hello")
    }

    @Test func messageThatCannotBeCountedDoesNotShow() async throws {
        let disk = WatchedDisk()
        let phone = try await server.anasPhone(options: disk.options())
        disk.fail { access, name in access == .write && name == "displays.json" }
        try server.show("Hello")
        #expect(await phone.showing() == nil)

        disk.mend()
        await phone.advance(seconds: 5)
        #expect(await phone.showing() == "Hello")
    }
}
