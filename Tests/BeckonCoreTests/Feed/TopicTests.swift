import BeckonTestSupport
import BeckonTesting
import Foundation
import Testing

@Suite struct TopicTests {
    let server = InMemoryServer()

    init() {
        server.defineTopic("orders", title: "Orders", isMarketing: false)
        server.defineTopic("offers", title: "Offers", summary: "Once a week")
    }

    @Test func marketingIsOffUntilThePersonOptsIn() async throws {
        let phone = try await server.anasPhone()
        #expect(await phone.topicsOn() == ["orders"])
        #expect(phone.beckon.topics.list["offers"].map { $0.summary == "Once a week" && $0.chosenAt == nil } == true)

        phone.beckon.topics.set("offers", isOn: true)
        phone.beckon.topics.set("orders", isOn: false)
        #expect(await phone.topicsOn() == ["offers"])
        #expect(server.topics(of: "ana") == ["offers"])
        #expect(phone.beckon.topics.list.topics.allSatisfy { !$0.isPending && $0.chosenAt != nil })
    }

    @Test func choiceMadeOfflineShowsSurvivesARelaunchAndArrives() async throws {
        let phone = try await server.anasPhone()
        phone.isOnline = false
        phone.beckon.topics.set("orders", isOn: false)
        try await phone.beckon.waitUntilStored()
        try await phone.relaunch()
        #expect(await phone.topicsOn() == [])
        #expect(phone.beckon.topics.list.status == .offline && phone.beckon.topics.list["orders"]?.isPending == true)
        #expect(server.topics(of: "ana") == ["orders"])

        phone.isOnline = true
        #expect(try await phone.beckon.topics.refresh()["orders"]?.isPending == false)
        #expect(server.topics(of: "ana") == [])
    }

    @Test func newsFromTheServerDoesNotUndoAChoiceThatIsOnItsWay() async throws {
        let phone = try await server.anasPhone()
        server.injectFaults { $0.isUpload ? .lostRequest : nil }
        phone.beckon.topics.set("offers", isOn: true)
        server.defineTopic("news", title: "News", isMarketing: false)
        #expect(await phone.topicsOn() == ["orders", "offers", "news"])

        server.stopFaults()
        try await phone.beckon.sync()
        try server.setTopic("offers", isOn: false, for: "ana")
        #expect(await phone.topicsOn() == ["orders", "news"])
    }

    @Test func choicesStayWithThePersonWhoMadeThem() async throws {
        let phone = try await server.anasPhone()
        phone.isOnline = false
        phone.beckon.topics.set("offers", isOn: true)
        phone.beckon.identify("bo")
        phone.beckon.topics.set("orders", isOn: false)
        await phone.settle()
        #expect(phone.beckon.topics.list.topics.isEmpty)

        phone.isOnline = true
        try await phone.beckon.sync()
        #expect(await phone.topicsOn() == [] && phone.beckon.topics.list.topics.count == 2)
        #expect(server.topics(of: "ana") == ["orders", "offers"] && server.topics(of: "bo") == [])
    }

    @Test func badNamesAreRefusedAndHoldUpNothing() async throws {
        let phone = try await server.anasPhone()
        for name in ["no such", "", "unknown", "offers"] { phone.beckon.topics.set(name, isOn: true) }
        try await phone.beckon.sync()
        #expect(phone.beckon.status.refusedEntries == 3 && server.topics(of: "ana") == ["orders", "offers"])
    }

    @Test func nothingIsShownOrSentWithoutConsentOrAProof() async throws {
        let phone = try await server.anasPhone()
        phone.beckon.setConsent(false)
        phone.beckon.topics.set("offers", isOn: true)
        await phone.settle()
        #expect(phone.beckon.topics.list.status == .disabled && phone.beckon.topics.list.topics.isEmpty)
        phone.beckon.setConsent(true)
        #expect(await phone.topicsOn() == ["orders"])

        let stranger = try VirtualPhone(server: InMemoryServer(verifiesIdentity: true)) { _ in }
        stranger.beckon.identify("ana", proof: "forged")
        await stranger.settle()
        #expect(stranger.beckon.topics.list.status == .locked)
    }

    @Test func viewChoosesOnlyListedTopicsAndPointsToSettings() async throws {
        let phone = try await server.anasPhone()
        let settingsOpened = Locked(0)
        let view = phone.openPreferencesView { settingsOpened.withLock { $0 += 1 } }
        try await eventually("the list shows") { view.switches == [true, false] && view.message?["blocked"] == false }

        view.emit(["event": "choose", "name": "other", "on": true])
        view.emit(["event": "choose", "name": "offers", "on": true])
        try await eventually("it is on") { view.switches == [true, true] && server.topics(of: "ana").count == 2 }
        #expect(phone.beckon.status.refusedEntries == 0)

        phone.permission = .denied
        try await eventually("it says so") { view.message?["blocked"] == true }
        view.emit(["event": "settings"])
        #expect(settingsOpened.current == 1)
        phone.beckon.logout()
        try await eventually("it shows the guest's") { view.switches == [true, false] }
    }

    @Test func tagsAndThePhoneNumberReachThePersonInOrder() async throws {
        let phone = try await server.anasPhone()
        phone.beckon.addTags(["vip", "beta"])
        phone.beckon.removeTags(["beta", "never"])
        phone.beckon.addTags(["fine", ""])
        phone.beckon.setPhoneNumber(" 0049 30 1234 ")
        #expect(try await phone.beckon.fetchPerson().phoneNumber == "0049 30 1234")
        #expect(server.tags(of: "ana") == ["vip"] && phone.beckon.status.refusedEntries == 1)

        phone.beckon.setPhoneNumber("")
        #expect(try await phone.beckon.fetchPerson().phoneNumber == nil)
    }
}

extension VirtualPhone {
    fileprivate func topicsOn() async -> [String] {
        await settle()
        return beckon.topics.list.topics.filter(\.isOn).map(\.name)
    }
}

extension VirtualSurface {
    fileprivate var switches: [Bool] { (message?["topics"]?.array ?? []).compactMap { $0["on"]?.bool } }
}
