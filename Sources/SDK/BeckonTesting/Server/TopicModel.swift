import BeckonWire

/// The topics of an ``InMemoryServer``, and people's choices. The last choice to arrive holds.
struct TopicModel {
    private var topics: [TopicRecord] = []
    private var choices: [String?: [String: (isOn: Bool, at: Timestamp)]] = [:]

    /// Rises with every change.
    private(set) var version = 0

    mutating func define(_ topic: TopicRecord) {
        version += 1
        guard let index = topics.firstIndex(where: { $0.name == topic.name }) else { return topics.append(topic) }
        topics[index] = topic
    }

    mutating func choose(_ name: String, isOn: Bool, for person: String?, at time: Timestamp) throws(FieldError) {
        guard topics.contains(where: { $0.name == name }) else {
            throw FieldError("topic", "names no topic of this app")
        }
        version += 1
        choices[person, default: [:]][name] = (isOn, time)
    }

    func records(for person: String?) -> [TopicRecord] {
        topics.map { topic in
            var record = topic
            if let choice = choices[person]?[topic.name] { (record.isOn, record.chosenAt) = (choice.isOn, choice.at) }
            return record
        }
    }
}
