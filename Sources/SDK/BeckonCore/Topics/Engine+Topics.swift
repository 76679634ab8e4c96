import BeckonWire

extension Engine {
    func choose(topic name: String, isOn: Bool, at moment: Moment, in vault: Vault) throws(BeckonError) {
        try InputRules.check(topicName: name)
        guard vault.state.isRecording, let store = content?.topics else { return }
        let known = store.topics.records.first { $0.name == name }?.chosenAt
        vault.add(.topic(name, isOn: isOn, replacing: known), at: moment, to: vault.state.current.key)
        store.topics.pending[name] = SavedTopics.Choice(isOn: isOn, at: moment.time, sequence: vault.lastSequence)
        // An opt-out should not wait for events to gather, nor for an earlier failure to be forgotten.
        schedule.hurry()
    }

    func publishTopics(_ vault: Vault, _ store: TopicStore) {
        var list = TopicList()
        if gate(vault.state) != nil {
            list.status = .disabled
        } else if proofs.refusals[vault.state.current.key] != nil {
            list.status = .locked
        } else if !mayBeInOtherHands {
            list.topics = store.topics.visible
            let isKnown = store.place.cursor != nil || !list.topics.isEmpty
            list.status = syncError != nil ? .offline : isKnown ? .ready : .loading
        }
        outlets.content.topics.send(list)
    }
}
