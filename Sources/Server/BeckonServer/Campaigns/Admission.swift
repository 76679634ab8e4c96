import BeckonDatabase
import BeckonWire

/// A person whose time in a campaign has come.
struct Entrant: Sendable {
    let person: Int64
    /// Of a ``Schedule/Firing``; `nil` for a trigger.
    var occurrence: Int64?
    /// Keeps them out of this occurrence.
    var obstacle: SkipReason?
    var hasMissedOne = false
}

/// Lets people into a campaign, inside a transaction that holds it.
struct Admission {
    private struct Member {
        var variant: String?
        var occurrence: Int64?
        var enteredAt: Timestamp?
        var enteredBeforeAt: Timestamp?

        /// A person who moves west can come to an earlier date again.
        func hasHad(_ new: Int64?) -> Bool {
            guard let new, let occurrence else { return false }
            return occurrence == new || new != Schedule.Firing.once && occurrence > new
        }
    }

    private let campaign: Campaign
    private let transaction: Transaction
    private let now: Timestamp
    private var log = SkipLog()

    init(to campaign: Campaign, in transaction: Transaction, at now: Timestamp) {
        self.campaign = campaign
        self.transaction = transaction
        self.now = now
    }

    /// Returns those who are to get a message, by variant.
    mutating func admit(_ entrants: [Entrant]) throws -> [String: [Int64]] {
        guard !entrants.isEmpty else { return [:] }
        let people = entrants.map(\.person)
        let (members, unsubscribed) = try (
            members(among: people), transaction.unsubscribed(among: people, from: campaign.topic)
        )
        var (rows, admitted) = (Rows(), [String: [Int64]]())
        for entrant in entrants {
            let person = entrant.person
            var member = members[person] ?? Member()
            guard !member.hasHad(entrant.occurrence) else { continue }
            // An occurrence that never came for them may yet, at a corrected time.
            if entrant.obstacle == nil { member.occurrence = entrant.occurrence }
            if entrant.hasMissedOne { skip(person, .missedOccurrence) }
            let isTooSoon =
                member.enteredAt.map { max(0, now.seconds(since: $0)) < campaign.plan.reentrySeconds } ?? false
            if let reason = entrant.obstacle
                ?? (isTooSoon ? .alreadyEntered : unsubscribed.contains(person) ? .topicOff : nil)
            {
                skip(person, reason)
            } else {
                let group = member.variant ?? campaign.plan.experiment.group(of: person, inCampaign: campaign.publicID)
                (member.variant, member.enteredBeforeAt, member.enteredAt) = (group, member.enteredAt, now)
                log.counts.add(1, CampaignCounts.entered, to: campaign.id, variant: group)
                if group == Experiment.holdout {
                    skip(person, .heldOut)
                } else {
                    admitted[group, default: []].append(person)
                }
            }
            rows.append(
                campaign.id, person, member.variant, member.occurrence, member.enteredAt, member.enteredBeforeAt)
        }
        try transaction.insert(
            into: "campaign_members (campaign_id, person_id, variant, occurrence, entered_at, entered_before_at)", rows,
            onConflict: """
                ON CONFLICT (campaign_id, person_id) DO UPDATE SET variant = excluded.variant,
                    occurrence = excluded.occurrence, entered_at = excluded.entered_at,
                    entered_before_at = excluded.entered_before_at
                """)
        return admitted
    }

    mutating func skip(_ person: Int64, _ reason: SkipReason, detail: String? = nil) {
        log.add(person, reason, detail: detail, in: campaign.id, at: now)
    }

    /// Call it once, last.
    func store() throws { try log.store(in: transaction) }

    private func members(among people: [Int64]) throws -> [Int64: Member] {
        try Dictionary(
            uniqueKeysWithValues: transaction.all(
                """
                SELECT person_id, variant, occurrence, entered_at, entered_before_at FROM campaign_members
                WHERE campaign_id = \(campaign.id) AND person_id \(in: people)
                """
            ) {
                try (
                    $0.next(),
                    Member(variant: $0.next(), occurrence: $0.next(), enteredAt: $0.next(), enteredBeforeAt: $0.next())
                )
            })
    }
}

extension Reader {
    /// Nobody, without a topic.
    func unsubscribed(among people: [Int64], from topic: Int64?) throws -> Set<Int64> {
        guard let rule = try topic.flatMap({ try topicRule(where: "id = \($0)") }) else { return [] }
        return try Set(
            values("SELECT p.id FROM people p WHERE p.id \(in: people) AND NOT (\(sql: rule.isOn(for: "p.id")))"))
    }
}
