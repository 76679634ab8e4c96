import BeckonDatabase
import BeckonPayload
import BeckonWire
import Foundation

/// Posts the messages of one campaign's triggers that are due, inside a transaction that holds the campaign.
struct TriggerFiring {
    private struct Due {
        let id: Int64
        let person: Int64
        let eventAt: Timestamp
        let dueAt: Timestamp
        let properties: [String: JSONValue]
    }

    /// Each is a message of its own, so this is about 20 ms of writing.
    private static let batchSize = 25

    let campaign: Campaign
    let timing: EventTiming
    let transaction: Transaction
    let now: Timestamp

    func fire() throws {
        let batch = try transaction.all(
            """
            DELETE FROM campaign_triggers WHERE id IN (
                SELECT id FROM campaign_triggers WHERE campaign_id = \(campaign.id) AND due_at <= \(now)
                ORDER BY due_at, id LIMIT \(Self.batchSize)) AND due_at <= \(now)
            RETURNING id, person_id, event_at, due_at, properties
            """
        ) {
            try Due(
                id: $0.next(), person: $0.next(), eventAt: $0.next(), dueAt: $0.next(),
                properties: $0.next(JSONValue.self).object ?? [:])
        }.sorted { ($0.dueAt, $0.id) < ($1.dueAt, $1.id) }
        let selection = try Selection(
            campaign.plan.addressing, segment: campaign.segment, in: campaign.app, transaction, at: now)
        let members = try Set(selection.members(among: batch.map(\.person)))
        var admission = Admission(to: campaign, in: transaction, at: now)
        for due in batch {
            if let reason = try obstacle(to: due) ?? (members.contains(due.person) ? nil : .notInAudience) {
                admission.skip(due.person, reason)
                continue
            }
            let values = try values(for: due)
            if let problem = try problem(with: values) {
                admission.skip(due.person, .unusableEvent, detail: problem)
            } else if let name = try admission.admit([Entrant(person: due.person)]).keys.first,
                let variant = campaign.plan.experiment[name]
            {
                try post(variant, with: values, for: due)
            }
        }
        try admission.store()
    }

    private func obstacle(to due: Due) throws -> SkipReason? {
        if now.seconds(since: due.dueAt) > Double(timing.staleAfterSeconds) { return .staleEvent }
        if try wasCancelled(due) { return .cancelled }
        // A receipt of the message would otherwise send it again, for ever.
        guard timing.event.event.hasPrefix("beckon."), let message = due.properties["message"]?.string else {
            return nil
        }
        let isOwn = try transaction.exists(
            "SELECT 1 FROM messages WHERE public_id = \(message) AND +campaign_id = \(campaign.id)")
        return isOwn ? .ownMessage : nil
    }

    /// Events come in any order: a purchase on the web may be stored before the basket of a phone that was offline.
    private func wasCancelled(_ due: Due) throws -> Bool {
        guard let rule = timing.cancellingEvent else { return false }
        let earliest = due.eventAt.milliseconds + (rule.event == timing.event.event ? 1 : 0)
        return try transaction.values(
            "SELECT properties FROM events WHERE person_id = \(due.person) AND name = \(rule.event) AND at >= \(earliest)",
            as: JSONValue.self
        ).contains { rule.matches(event: rule.event, properties: $0.object ?? [:]) }
    }

    /// Asked of every variant before the person enters, so that it costs them no entry and the groups stay alike.
    private func problem(with values: [String: JSONValue]) throws -> String? {
        let occurrence = Occurrence(envelope: PushEnvelope(message: campaign.publicID, run: 1), startedAt: now)
        do {
            for variant in campaign.plan.experiment.variants {
                let content = try MessageContent(JSONField(variant.message(adding: values)))
                if let missing = content.missingEventValue(in: occurrence) {
                    return "It has no usable `\(missing.name)`."
                }
                for part in content.feed.parts { try part.checkEveryLanguage() }
            }
            return nil
        } catch let error as FieldError {
            return error.description
        }
    }

    private func post(_ variant: Experiment.Variant, with values: [String: JSONValue], for due: Due) throws {
        let audience = JSONValue.of(["people": 1, "sample": [PublicID.person(due.person)]])
        let run = try transaction.openRun(of: campaign, variant, to: audience, adding: values, at: now)
        try transaction.addRecipients([due.person], to: run, in: campaign.app)
        try transaction.releaseGathered(run, at: now)
        try transaction.execute(
            """
            UPDATE campaign_members SET trigger_run = \(run), triggered_at = \(due.eventAt)
            WHERE campaign_id = \(campaign.id) AND person_id = \(due.person)
            """)
    }

    /// The message outlives the event, so it keeps only the properties that the campaign mentions.
    private func values(for due: Due) throws -> [String: JSONValue] {
        let text = campaign.plan.experiment.variants.map(\.message).json.description
        let zone =
            try TimeZone(stored: transaction.whereabouts(of: [due.person])[due.person]?.zone)
            ?? transaction.settings(of: campaign.app).sending.timeZone
        return try JSONValue.compact([
            "event": due.properties.filter { text.contains("event.\($0.key)") },
            "locale": transaction.language(of: due.person, in: campaign.app)?.description, "time_zone": zone.identifier,
        ]).object ?? [:]
    }
}

extension Transaction {
    /// For a campaign that is over. Returns whether there may be more.
    func dropTriggers(of campaign: Campaign, at now: Timestamp) throws -> Bool {
        let people: [Int64] = try values(
            """
            DELETE FROM campaign_triggers WHERE id IN (
                SELECT id FROM campaign_triggers WHERE campaign_id = \(campaign.id) LIMIT \(Selection.stretch))
            RETURNING person_id
            """)
        var log = SkipLog()
        for person in people { log.add(person, .campaignOver, in: campaign.id, at: now) }
        try log.store(in: self)
        return people.count == Selection.stretch
    }
}
