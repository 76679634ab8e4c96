import BeckonDatabase
import BeckonWire

extension PersonalData {
    /// What has not been delivered yet. A delivery that was made keeps nothing about anybody.
    static let webhooks = PersonalData(
        name: "undelivered_webhooks",
        export: { person, reader in
            try .array(
                reader.parcels(about: person).flatMap { _, type, parcel in
                    let own = try parcel.unpacked().map {
                        WebhookItems(shared: $0.shared, items: $0.items.filter { $0.person == person.id })
                    }
                    return try reader.spellOut(own).map { JSONValue.of(["type": type, "item": $0]) }
                })
        }, erase: { person, transaction in try transaction.reassignWebhookItems(of: person, to: nil) },
        merge: { anonymous, known, transaction in try transaction.reassignWebhookItems(of: anonymous, to: known.id) })
}

extension Reader {
    fileprivate func parcels(about person: PersonalData.Subject, lock: SQL = "") throws
        -> [(delivery: Int64, type: WebhookType, parcel: Parcel)]
    {
        try all(
            """
            SELECT id, type, \(sql: Parcel.columns) FROM webhook_deliveries
            WHERE app_id = \(person.app) AND only_person IN (0, \(person.id)) AND last_person >= \(person.id)
                AND first_person <= \(person.id) AND state <> 'delivered' AND items LIKE \(Parcel.pattern(for: person.id))
            \(sql: lock)
            """
        ) { try ($0.next(), $0.next(), Parcel(&$0)) }
    }
}

extension Transaction {
    /// Gives the person's items to `heir`, or removes them.
    fileprivate func reassignWebhookItems(of person: PersonalData.Subject, to heir: Int64?) throws {
        for (delivery, _, parcel) in try parcels(about: person, lock: "\(dialect: .locked)") {
            var changed = Parcel()
            for var group in try parcel.unpacked() {
                group.items = group.items.compactMap { item in
                    guard item.person == person.id else { return item }
                    return heir.map { WebhookItems.Item(person: $0, device: item.device, fields: item.fields) }
                }
                for part in Parcel.packing(group) { changed.append(part) }
            }
            if changed.count > 0 {
                try replaceItems(ofDelivery: delivery, with: changed)
            } else {
                try execute("DELETE FROM webhook_deliveries WHERE id = \(delivery)")
            }
        }
    }
}
