import BeckonWire
import Foundation

/// A kind of message that a person can turn on and off, such as order updates or offers.
public struct Topic: Sendable, Hashable, Identifiable {
    var record: TopicRecord
    /// Whether the phone holds a choice that the server has yet to confirm.
    public internal(set) var isPending = false

    /// The same as ``name``.
    public var id: String { name }
    /// What code calls it.
    public var name: String { record.name }
    /// In the phone's language, or the nearest that it has.
    public var title: String { record.title }
    /// What the person can expect of it.
    public var summary: String? { record.description }
    /// The BCP 47 tag of its texts, if that is known.
    public var language: String? { record.language }
    /// A marketing topic is off until the person turns it on. Any other is on until they turn it off.
    public var isMarketing: Bool { record.isMarketing }
    /// Whether the person gets its messages.
    public var isOn: Bool { record.isOn }
    /// When the person last chose, anywhere; `nil` if they never have, which makes it fair to ask.
    public var chosenAt: Date? { record.chosenAt?.date }
}

/// The app's topics at one moment.
public struct TopicList: Sendable, Hashable {
    /// How far the topics can be relied on.
    public typealias Status = SyncStatus

    /// How far the topics can be relied on.
    public internal(set) var status = Status.loading
    /// In the order that they were given on the server.
    public internal(set) var topics: [Topic] = []

    /// The topic with this name.
    public subscript(name: String) -> Topic? { topics.first { $0.name == name } }
}
