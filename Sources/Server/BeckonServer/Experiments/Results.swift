import BeckonDatabase
import BeckonWire

/// How each group of a campaign did.
///
/// Everybody who entered a group counts, whether or not a push reached them. Only so are the groups alike.
struct Results: JSONRepresentable {
    private struct Group {
        var people = 0
        var converted = 0
        var revenue = 0.0
        var squares = 0.0
    }

    let json: JSONValue

    init(of campaign: Campaign, _ reader: Reader) throws {
        var groups: [String: Group] = [:]
        // Summed here, as grouping in the database would sort every member.
        try reader.forEach(
            "SELECT variant, conversions, revenue FROM campaign_members WHERE campaign_id = \(campaign.id) AND variant IS NOT NULL"
        ) { row in
            let (name, revenue) = (String(column: 0, of: row), row.double(2))
            var group = groups[name] ?? Group()
            group.people += 1
            group.converted += row.integer(1) > 0 ? 1 : 0
            group.revenue += revenue
            group.squares += revenue * revenue
            groups[name] = group
        }
        let (plan, totals) = (campaign.plan, try CampaignTotals(of: campaign.id, reader))
        let hasHoldout = plan.experiment.holdoutPercent > 0 || groups[Experiment.holdout] != nil
        let names = plan.experiment.variants.map(\.name) + (hasHoldout ? [Experiment.holdout] : [])
        let baseline = hasHoldout ? Experiment.holdout : names[0]

        func rate(of name: String) -> Interval? {
            plan.conversion == nil ? nil : groups[name].flatMap { .rate($0.converted, of: $0.people) }
        }
        let described = names.map { name in
            let group = groups[name] ?? Group()
            let mean = Interval.mean(sum: group.revenue, sumOfSquares: group.squares, of: group.people)
            return JSONValue.of([
                "name": name, "holdout": name == Experiment.holdout, "people": group.people,
                "counts": totals.counts(of: name), "converted": group.converted, "rate": rate(of: name),
                "difference": name == baseline ? nil : rate(of: baseline).flatMap { rate(of: name)?.minus($0) },
                "revenue": group.revenue, "revenue_per_person": plan.conversion?.revenue == nil ? nil : mean,
            ])
        }
        json = .of(["baseline": baseline, "groups": described])
    }

    static let schema = Schema.object([
        "baseline": .string.saying("The hold-out group if there is one, or else the first variant."),
        "groups": .array(
            .object([
                "name": .string, "holdout": .bool, "people": .integer, "counts": CampaignTotals.schema,
                "converted": .integer, "rate": Interval.schema.orNull.saying("With its 95% confidence interval."),
                "difference": Interval.schema.orNull.saying("This rate less the baseline's."), "revenue": .number,
                "revenue_per_person": Interval.schema.orNull,
            ])),
    ])
}
