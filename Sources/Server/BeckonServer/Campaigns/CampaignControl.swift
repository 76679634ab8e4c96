import BeckonDatabase
import BeckonWire

/// What can be done to a campaign without editing it, inside a transaction that holds it.
struct CampaignControl {
    let campaign: Campaign
    private let call: Call
    private let transaction: Transaction

    init(_ call: Call, _ app: App, in transaction: Transaction) throws {
        self.call = call
        self.transaction = transaction
        campaign = try transaction.lockCampaign(transaction.campaignID(named: call["campaign"], in: app))
    }

    func pause() throws {
        guard try require(.active, toBecome: .paused) else { return }
        try become(.paused)
        // Also those that wait for something else, which would otherwise go on when that comes.
        try transaction.pauseRuns(where: campaign.unfinishedRuns, .byRequest)
    }

    func resume() throws {
        if try require(.paused, toBecome: .active) { try activate() }
    }

    func stop() throws {
        guard !campaign.state.isFinal else { return }
        try transaction.cancelRuns(where: campaign.unfinishedRuns, at: call.now)
        try become(.stopped)
    }

    func approve() throws {
        let approver = try call.approver()
        guard campaign.state == .awaitingApproval else {
            throw Problem(409, .conflict, "The campaign does not wait for approval.")
        }
        let approved = try transaction.execute(
            """
            UPDATE campaigns SET approver_name = \(approver.name), approved_at = \(call.now)
            WHERE id = \(campaign.id) AND editor_user <> \(approver.publicID)
            """)
        guard approved > 0 else {
            throw Problem(
                403, .forbidden, "You made the last change to this campaign, so another user must approve it.")
        }
        try activate()
    }

    private func activate() throws {
        try transaction.release(campaign, at: call.now)
        try become(.active)
    }

    private func become(_ state: CampaignState) throws {
        try transaction.execute(
            "UPDATE campaigns SET state = \(state), updated_at = \(call.now) WHERE id = \(campaign.id)")
        try transaction.arm(campaign.id, at: call.now)
    }

    /// Returns false if there is nothing to do.
    private func require(_ state: CampaignState, toBecome goal: CampaignState) throws -> Bool {
        guard campaign.state == state || campaign.state == goal else {
            throw Problem(
                409, .conflict,
                campaign.state.isFinal
                    ? "The campaign has \(campaign.state.rawValue)."
                    : "The campaign waits for approval. Another user must approve it, or stop it.")
        }
        return campaign.state == state
    }
}

extension Transaction {
    /// For a campaign that is about to be active. A one-off still goes if its time has passed meanwhile, but a recurring
    /// campaign waits for its next.
    func release(_ campaign: Campaign, at now: Timestamp) throws {
        if campaign.schedule?.recurs == true, campaign.waveAt == nil {
            try execute("UPDATE campaigns SET active_since = \(now) WHERE id = \(campaign.id)")
        }
        try resumeRuns(where: "\(sql: campaign.unfinishedRuns) AND pause_cause = \(Pause.Cause.requested)", at: now)
    }
}
