import BeckonDatabase
import BeckonWire

enum CampaignState: String, CaseIterable, SQLConvertible, JSONRepresentable {
    case active, paused, stopped, ended
    case awaitingApproval = "awaiting_approval"

    var isFinal: Bool { self == .stopped || self == .ended }
}

/// A standing order for messages. Each occurrence, time zone, variant and trigger posts an ordinary one.
struct Campaign: Sendable {
    let id: Int64
    let publicID: String
    let app: Int64
    let plan: CampaignPlan
    /// Rises with each edit.
    let revision: Int64
    let state: CampaignState
    let segment: Int64?
    let topic: Int64?
    /// When it got its present schedule or, if that recurs, was last resumed.
    let activeSince: Timestamp
    /// The times up to here have had their waves.
    let sweptUntil: Timestamp
    let dueAt: Timestamp?
    /// The time of the wave that is under way, and the last person whom it has come to.
    let waveAt: Timestamp?
    let waveCursor: Int64
    let authorName: String
    let authorUser: String?

    /// Of `campaigns c`.
    static let columns: SQL = """
        c.id, c.public_id, c.app_id, c.definition, c.revision, c.state, c.segment_id, c.topic_id, c.active_since,
        c.swept_until, c.due_at, c.wave_at, c.wave_cursor, c.author_name, c.author_user
        """

    init(_ row: inout Row) throws {
        id = try row.next()
        publicID = try row.next()
        app = try row.next()
        plan = try CampaignPlan(JSONField(row.next()))
        revision = try row.next()
        state = try row.next()
        segment = try row.next()
        topic = try row.next()
        activeSince = try row.next()
        sweptUntil = try row.next()
        dueAt = try row.next()
        waveAt = try row.next()
        waveCursor = try row.next()
        authorName = try row.next()
        authorUser = try row.next()
    }

    var schedule: Schedule? { plan.schedule(activeSince: activeSince) }

    /// The next wave is for the times after this.
    var waveStart: Timestamp { max(sweptUntil, plan.startsAt?.justBefore ?? sweptUntil) }

    var pace: String { "campaign \(id)" }

    /// A condition on `runs`.
    var unfinishedRuns: SQL {
        "app_id = \(app) AND campaign_id = \(id) AND state \(in: [RunState.sending, .paused])"
    }

    func hasEnded(at now: Timestamp) -> Bool { plan.endsAt.map { $0 < now } ?? false }
}

extension Reader {
    func campaign(_ id: Int64, locking lock: SQL = "") throws -> Campaign {
        guard
            let campaign = try first(
                "SELECT \(sql: Campaign.columns) FROM campaigns c WHERE c.id = \(id) \(sql: lock)", Campaign.init)
        else { throw DatabaseError(.failed, "Campaign \(id) is missing.") }
        return campaign
    }

    func campaignID(named name: String, in app: App) throws -> Int64 {
        let id = try value("SELECT id FROM campaigns WHERE public_id = \(name) AND app_id = \(app.id)", as: Int64.self)
        guard let id else { throw Problem.missing("campaign", name) }
        return id
    }
}

extension Transaction {
    func lockCampaign(_ id: Int64) throws -> Campaign { try campaign(id, locking: "\(dialect: .locked)") }

    /// Posts a message of the campaign, and returns its run, which is yet to be given its recipients.
    /// - Parameters:
    ///   - campaign: Whose message it is.
    ///   - variant: Holds the content.
    ///   - audience: The `to` of its report.
    ///   - values: Members that the content gets unless it has them.
    ///   - now: When it is posted.
    /// - Returns: The run's id.
    func openRun(
        of campaign: Campaign, _ variant: Experiment.Variant, to audience: JSONValue,
        adding values: [String: JSONValue], at now: Timestamp
    ) throws -> Int64 {
        let content = variant.message(adding: values)
        let plan = campaign.plan
        let message: Int64 = try required(
            """
            INSERT INTO messages (
                public_id, app_id, audience, content, unknown_people, request_digest, created_at, name, author_name,
                author_user, campaign_id, send_rate)
            VALUES (\(PublicID.random("msg")), \(campaign.app), \(audience), \(content), '[]', '', \(now), \(plan.name),
                \(campaign.authorName), \(campaign.authorUser), \(campaign.id), \(plan.delivery.sendRate))
            RETURNING id
            """)
        let handling = Handling(
            topic: campaign.topic, isTransactional: plan.delivery.isTransactional, pace: campaign.pace,
            endsAt: plan.endsAt, campaign: (campaign.id, variant.name))
        let run = try startRun(of: message, in: campaign.app, for: [], devices: 0, handling, at: now).id
        try beginGathering(run)
        return run
    }
}
