import BeckonDatabase
import BeckonHTTP
import BeckonWire

extension Route {
    private static let campaign = Operation.Content.json(CampaignReport.schema)

    static let campaigns: [Route] = [
        .backend(
            "POST", "/campaigns", for: .senders,
            Operation(
                "createCampaign", "Starts a campaign.",
                parameters: [
                    .init("Idempotency-Key", .string, "A repeat with the same key answers the first.", in: "header")
                ], body: .json(CampaignPlan.schema), status: 201, reply: campaign), createCampaign),

        .backend(
            "GET", "/campaigns", for: .everyone,
            Operation(
                "listCampaigns", "Lists campaigns, newest first.",
                parameters: Paging.parameters + [
                    .init("state", .choice(CampaignState.self), "Only those in this state.")
                ], reply: .json(Paging.schema("campaigns", of: CampaignReport.schema))), listCampaigns),

        .backend(
            "GET", "/campaigns/{campaign}", for: .everyone,
            Operation("getCampaign", "Shows a campaign with its state and counts.", reply: campaign)
        ) { call, app in
            try await .json(
                call.database.read { try $0.describeCampaign($0.campaignID(named: call["campaign"], in: app)) })
        },

        .backend(
            "PUT", "/campaigns/{campaign}", for: .senders,
            Operation(
                "updateCampaign", "Replaces a campaign's plan, for what it posts from now on.",
                body: .json(CampaignReport.editSchema), reply: campaign), updateCampaign),

        .backend(
            "GET", "/campaigns/{campaign}/results", for: .everyone,
            Operation("getResults", "Compares the campaign's groups.", reply: .json(Results.schema))
        ) { call, app in
            try await .json(
                call.database.scan {
                    try Results(of: $0.campaign($0.campaignID(named: call["campaign"], in: app)), $0)
                }.json)
        },

        .backend(
            "GET", "/campaigns/{campaign}/skips", for: .everyone,
            Operation(
                "listCampaignSkips", "Counts skips by reason, and lists the people left out, newest first.",
                parameters: Paging.parameters + [.init("person_id", .string, "Only this person's.")],
                reply: .json(SkipList.schema)), SkipList.respond),

        control("pause", "Holds the campaign and its messages until it is resumed.") { try $0.pause() },
        control("resume", "Goes on. A recurring campaign waits for its next time.") { try $0.resume() },
        control("stop", "Ends the campaign for good, and cancels the pushes that have not gone.") { try $0.stop() },
        control("approve", "Starts a campaign that waits for approval. Not for its last editor.") { try $0.approve() },
    ]

    private static func control(
        _ verb: String, _ summary: String, _ change: @escaping @Sendable (CampaignControl) throws -> Void
    ) -> Route {
        .backend(
            "POST", "/campaigns/{campaign}/\(verb)", for: .senders,
            Operation("\(verb)Campaign", summary, reply: campaign)
        ) { call, app in
            let id = try await call.database.write { transaction in
                let control = try CampaignControl(call, app, in: transaction)
                try change(control)
                try transaction.audit(call, in: app, subject: control.campaign.publicID)
                return control.campaign.id
            }
            let campaign = try await call.database.read { try $0.campaign(id) }
            while campaign.state == .stopped,
                try await call.database.write(.bulk, { try $0.dropTriggers(of: campaign, at: call.now) })
            {}
            return try await .json(call.database.read { try $0.describeCampaign(id) })
        }
    }
}

private func listCampaigns(_ call: Call, _ app: App) async throws -> Response {
    let paging = try Paging(call, start: [.max])
    let state: SQL = try call.query("state").map { try "state = \($0.choice(CampaignState.self)) AND" } ?? ""
    let rows = try await call.database.read { reader in
        try reader.values(
            """
            SELECT id FROM campaigns WHERE \(sql: state) app_id = \(app.id) AND id < \(paging.after[0])
            ORDER BY id DESC LIMIT \(paging.rowsToRead)
            """, as: Int64.self
        ).map { try ([$0], reader.describeCampaign($0)) }
    }
    return paging.response("campaigns", rows)
}
