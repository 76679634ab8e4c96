import BeckonWire
import Foundation

/// An app's connection to its Beckon server. Make one at launch and keep it.
///
/// Calls that need no answer return at once, from any thread, and take effect in the order they were made:
///
///     beckon.identify("ana", proof: proof, attributes: ["first_name": "Ana"])
///     beckon.track("order_placed", properties: ["total": 12.5])
///
/// The `async` calls report what the server said. If one fails on the way, its change stays stored on the phone and
/// is sent later.
public final class Beckon: Sendable {
    /// What this instance was started with.
    public let configuration: BeckonConfiguration

    /// Takes iOS's callbacks about pushes.
    package let pushes: PushDesk
    let mailbox: Mailbox
    let engine: Engine
    let companions = Locked<[ObjectIdentifier: AnyObject]>([:])

    /// Starts the SDK. Storage, the token and the network are all left to another thread.
    package init(configuration: BeckonConfiguration, platform: Platform) throws(BeckonError) {
        try configuration.check()
        self.configuration = configuration
        mailbox = Mailbox(clock: platform.clock)
        let outlets = Outlets(links: LinkDesk(configuration: configuration, device: platform.device, mailbox: mailbox))
        engine = Engine(configuration: configuration, platform: platform, mailbox: mailbox, outlets: outlets)
        pushes = PushDesk(configuration: configuration, platform: platform, mailbox: mailbox, engine: engine)
        platform.device.observe { [mailbox] in mailbox.post(.device($0)) }
        Task(priority: .utility) { [engine] in await engine.run() }
    }

    deinit { mailbox.close() }

    /// Logs a person in. What is tracked from now on is theirs, and pushes for them reach this device.
    ///
    /// Repeating it for the person who is logged in only updates the proof and the attributes.
    /// An `id` that is not valid logs the previous person out, so that nothing is credited to them.
    ///
    /// - Parameters:
    ///   - id: The app's own id for the person, of at most 255 bytes.
    ///   - proof: A JWT from the app's backend. Without one, ``BeckonConfiguration/proofProvider`` is asked.
    ///   - attributes: As for ``setAttributes(_:)``.
    public func identify(_ id: String, proof: String? = nil, attributes: [String: JSONValue] = [:]) {
        engine.outlets.links.expectPersonChange()
        mailbox.post(.identify(id, proof: proof, attributes: attributes))
    }

    /// Makes the device anonymous. It needs neither the network nor a valid proof.
    public func logout() {
        engine.outlets.links.expectPersonChange()
        mailbox.post(.logout)
    }

    /// Changes attributes of the current person, leaving the others as they are. `.null` removes one.
    public func setAttributes(_ attributes: [String: JSONValue]) { mailbox.post(.attributes(attributes)) }

    /// Sets the current person's `phone_number` attribute, which stays text. `nil` or a blank one removes it.
    public func setPhoneNumber(_ number: String?) {
        let trimmed = number?.trimmingCharacters(in: .whitespacesAndNewlines) ?? ""
        setAttributes(["phone_number": trimmed.isEmpty ? .null : .string(trimmed)])
    }

    /// Gives the current person tags, such as `vip`, which segments can choose by.
    ///
    /// A tag has at most 128 bytes. A call with a bad one is logged and counted in ``BeckonStatus/refusedEntries``.
    public func addTags(_ tags: some Sequence<String>) { mailbox.post(.tags(adding: Array(tags), removing: [])) }

    /// Takes tags from the current person. One that they do not have is no error.
    public func removeTags(_ tags: some Sequence<String>) { mailbox.post(.tags(adding: [], removing: Array(tags))) }

    /// Records an event of the current person.
    ///
    /// A name has at most 128 bytes and does not start with `beckon.`; properties have at most 16 KiB as JSON.
    /// An event beyond that is logged and counted in ``BeckonStatus/refusedEntries``. NaN and infinity become `null`.
    public func track(_ name: String, properties: [String: JSONValue] = [:]) {
        mailbox.post(.track(name, properties: properties))
    }

    /// Records that a screen was shown, as the event `beckon.screen` with the property `name`.
    /// In-app messages for that screen can show until the next one is named.
    public func trackScreen(_ name: String, properties: [String: JSONValue] = [:]) {
        mailbox.post(.screen(name, properties: properties))
    }

    /// Records the person's answer about data leaving the phone.
    ///
    /// Withdrawing discards what is queued and opts the device out of push. Once the server knows, nothing more is
    /// recorded or sent until consent is given again.
    public func setConsent(_ isGiven: Bool) { mailbox.post(.consent(isGiven)) }

    /// The current person's inbox.
    public var inbox: Inbox { Inbox(engine: engine, mailbox: mailbox) }

    /// What the current person has chosen to hear about.
    public var topics: Topics { Topics(engine: engine, mailbox: mailbox) }

    /// In-app messages show by themselves. This is for an app that wants a say.
    public var inApp: InAppMessages { InAppMessages(engine: engine, mailbox: mailbox) }

    /// The latest status. It follows a call by a moment; after ``waitUntilStored()`` it reflects all earlier calls.
    public var status: BeckonStatus { engine.outlets.statuses.current }

    /// The status now, and then whenever it changes. A slow reader skips to the latest.
    public var statusUpdates: AsyncStream<BeckonStatus> { engine.outlets.statuses.stream() }

    /// The headers, cookies and pins in use.
    public var connection: ConnectionSettings { engine.client.connection.current }

    /// Replaces them from the next request on, and retries whatever is waiting. They last until the app's next launch.
    public func setConnection(_ settings: ConnectionSettings) throws(BeckonError) {
        try settings.check()
        engine.client.connection.withLock { $0 = settings }
        mailbox.post(.flush)
    }

    /// Writes a line of the app's own to ``BeckonConfiguration/logger``.
    public func log(_ level: BeckonLogger.Level, _ message: @autoclosure () -> String) {
        configuration.logger.log(level, message())
    }

    /// Returns when all that is left to do waits for a timer.
    package func settle() async { await engine.settle() }

    /// Returns when an in-app message that is due has all that it waits for, or else after two seconds.
    package func settleInAppMessages() async { await engine.settleInAppMessages() }

    /// Ends this instance as the death of its process would: it stores and sends nothing more.
    package func stop() async {
        await engine.stop()
        companions.withLock { $0 = [:] }
    }
}
