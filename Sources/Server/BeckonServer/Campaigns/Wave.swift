import BeckonDatabase
import BeckonWire
import Foundation

/// A stretch of one walk through a campaign's audience, which finds those whose time has come since the last walk.
///
/// A campaign that follows its recipients' zones has a wave for each zone, so the audience is judged at each
/// person's own time. After downtime, one wave stands for all that were missed.
struct Wave: Sendable {
    private let campaign: Campaign
    private let time: Timestamp
    /// The end date has passed while the wave was held up, so it only records whom it would have reached.
    private let isOver: Bool
    private var entrants: [Entrant] = []
    /// `nil` after the last stretch.
    private var cursor: Int64?
    private let appZone: TimeZone

    init(of campaign: Campaign, _ schedule: Schedule, _ reader: Reader, at now: Timestamp) throws {
        self.campaign = campaign
        time = campaign.waveAt ?? min(now, campaign.plan.endsAt ?? now)
        isOver = campaign.hasEnded(at: now)
        appZone = try reader.settings(of: campaign.app).sending.timeZone
        let selection = try Selection(
            campaign.plan.addressing, segment: campaign.segment, in: campaign.app, reader, at: now)
        let candidates = try selection.candidates(after: campaign.waveCursor)
        cursor = candidates.count < Selection.stretch ? nil : candidates.last

        let whereabouts = try schedule.followsRecipients ? reader.whereabouts(of: candidates) : [:]
        var times: [String?: ZoneTimes] = [:]
        let due = candidates.compactMap { person -> Entrant? in
            let place = whereabouts[person]
            let found =
                times[place?.zone] ?? ZoneTimes(schedule, in: TimeZone(stored: place?.zone) ?? appZone, upTo: time)
            times[place?.zone] = found
            return entrant(person, found, movedAt: place?.movedAt)
        }
        let members = try Set(selection.members(among: due.map(\.person)))
        entrants = due.filter { members.contains($0.person) }
    }

    private func entrant(_ person: Int64, _ times: ZoneTimes, movedAt: Timestamp?) -> Entrant? {
        guard let latest = times.latest else { return nil }
        let start = campaign.waveStart
        var entrant = Entrant(person: person, occurrence: latest.occurrence, obstacle: isOver ? .campaignOver : nil)
        if latest.at > start {
            // It fell in a pause.
            if latest.at < campaign.activeSince { entrant.obstacle = .missedOccurrence }
            entrant.hasMissedOne = times.before.map { $0.at > start } ?? false
            return entrant
        }
        if latest.at < max(campaign.activeSince, campaign.plan.startsAt ?? latest.at) {
            guard latest.occurrence == Schedule.Firing.once, campaign.sweptUntil < campaign.activeSince else {
                return nil
            }
            entrant.obstacle = .timePassed
            return entrant
        }
        // Somebody who has flown east would otherwise come after their old zone's time and before their new one's.
        let isStillSweeping = time.seconds(since: latest.at) <= Schedule.spanOfZonesSeconds
        return movedAt.map { $0 >= start } == true && isStillSweeping ? entrant : nil
    }

    /// Does nothing if the campaign has changed since it was read, or another server has done the same.
    func store(in transaction: Transaction, at now: Timestamp) throws {
        let current = try transaction.lockCampaign(campaign.id)
        guard current.state == .active, current.revision == campaign.revision, current.waveAt == campaign.waveAt,
            current.waveCursor == campaign.waveCursor, current.sweptUntil == campaign.sweptUntil,
            try !transaction.holdsBack(
                Handling(isTransactional: campaign.plan.delivery.isTransactional), in: campaign.app)
        else { return }

        var admission = Admission(to: campaign, in: transaction, at: now)
        let admitted = try admission.admit(entrants)
        for variant in campaign.plan.experiment.variants {
            guard let people = admitted[variant.name] else { continue }
            try transaction.addRecipients(people, to: run(of: variant, transaction, at: now), in: campaign.app)
        }
        if let cursor {
            try transaction.execute(
                "UPDATE campaigns SET wave_at = \(time), wave_cursor = \(cursor) WHERE id = \(campaign.id)")
        } else {
            try transaction.endWave(of: campaign, sweptUntil: time, at: now)
            try transaction.arm(campaign.id, at: now)
        }
        try admission.store()
    }

    /// Made for the first person, so that an empty zone or variant leaves no message.
    private func run(of variant: Experiment.Variant, _ transaction: Transaction, at now: Timestamp) throws -> Int64 {
        let open: [Int64] = try transaction.values(
            "SELECT id FROM runs WHERE \(sql: campaign.gatheringRuns) AND variant = \(variant.name)")
        return try open.first
            ?? transaction.openRun(
                of: campaign, variant, to: audience(transaction), adding: ["time_zone": appZone.identifier.json],
                at: now)
    }

    private func audience(_ reader: Reader) throws -> JSONValue {
        if let segment = campaign.segment {
            return try Addressees(reader.segment(id: segment), in: campaign.app).summary
        }
        guard case .people(let names) = campaign.plan.addressing else { return ["everyone": true] }
        return .of(["people": names.count, "sample": [String]()])
    }
}

/// The last two times of a schedule in one zone.
private struct ZoneTimes {
    let latest: Schedule.Firing?
    let before: Schedule.Firing?

    init(_ schedule: Schedule, in zone: TimeZone, upTo time: Timestamp) {
        latest = schedule.latest(in: zone, upTo: time)
        before = latest.flatMap { schedule.latest(in: zone, upTo: $0.at.justBefore) }
    }
}

extension Campaign {
    fileprivate var gatheringRuns: SQL { "gathered_through IS NOT NULL AND campaign_id = \(id)" }
}

extension Transaction {
    /// Lets the messages go that the wave has gathered so far.
    func endWave(of campaign: Campaign, sweptUntil time: Timestamp, at now: Timestamp) throws {
        for run in try values("SELECT id FROM runs WHERE \(sql: campaign.gatheringRuns)", as: Int64.self) {
            try releaseGathered(run, at: now)
        }
        try execute(
            "UPDATE campaigns SET wave_at = NULL, wave_cursor = 0, swept_until = \(time) WHERE id = \(campaign.id)")
    }
}
