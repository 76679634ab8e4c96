import BeckonCore
import BeckonWire
import Foundation

/// A phone whose app is in front has each change after its next `settle()`.
extension InMemoryServer {
    /// Adds a topic, or replaces the one with this name.
    public func defineTopic(_ name: String, title: String, summary: String? = nil, isMarketing: Bool = true) {
        let topic = TopicRecord(name: name, title: title, description: summary, isMarketing: isMarketing)
        change { $0.feed.topics.define(topic) }
    }

    /// Records a person's choice, as a backend or another of their devices would.
    public func setTopic(_ name: String, isOn: Bool, for personID: String?) throws(BeckonError) {
        let isKnown = change { (try? $0.feed.topics.choose(name, isOn: isOn, for: personID, at: .init(Date()))) != nil }
        guard isKnown else { throw BeckonError(.invalidInput, "There is no topic \"\(name.abbreviated)\".") }
    }

    /// The names of the topics that are on for a person, or for `nil` for anonymous people.
    public func topics(of personID: String?) -> Set<String> {
        Set(model.current.feed.topics.records(for: personID).filter(\.isOn).map(\.name))
    }
}
