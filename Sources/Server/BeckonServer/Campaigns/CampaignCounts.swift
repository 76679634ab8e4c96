import BeckonDatabase
import BeckonWire

/// Changes to the totals of campaigns, whose messages can be too many to add up. See ``Rollup`` for when to store it.
struct CampaignCounts {
    /// Measures beside those of a ``Measure``. The first two count people.
    static let entered = "entered"
    static let leftOut = "left_out"
    /// Its reason is the name of one of the ``FeedCounts`` of a message that has no push.
    static let feed = "feed"

    private struct Key: Hashable {
        let campaign: Int64
        let variant: String
        let measure: String
        let reason: String
    }

    private var changes: [Key: Int] = [:]

    mutating func add(_ count: Int, _ measure: String, reason: String = "", to campaign: Int64, variant: String) {
        changes[Key(campaign: campaign, variant: variant, measure: measure, reason: reason), default: 0] += count
    }

    /// Does nothing for a run of no campaign.
    mutating func add(_ count: Int, _ measure: String, reason: String = "", to run: Run) {
        guard let (campaign, variant) = run.handling.campaign else { return }
        add(count, measure, reason: reason, to: campaign, variant: variant)
    }

    func store(in transaction: Transaction) throws {
        var rows = Rows()
        for key in changes.keys.sorted(by: {
            ($0.campaign, $0.variant, $0.measure, $0.reason) < ($1.campaign, $1.variant, $1.measure, $1.reason)
        }) {
            rows.append(key.campaign, key.variant, key.measure, key.reason, changes[key])
        }
        try transaction.insert(
            into: "campaign_counts (campaign_id, variant, measure, reason, total)", rows,
            onConflict: """
                ON CONFLICT (campaign_id, variant, measure, reason)
                DO UPDATE SET total = campaign_counts.total + excluded.total
                """)
    }
}

/// All of one campaign's totals.
struct CampaignTotals {
    private let rows: [(variant: String, measure: String, reason: String, total: Int)]

    init(of campaign: Int64, _ reader: Reader) throws {
        rows = try reader.all(
            "SELECT variant, measure, reason, total FROM campaign_counts WHERE campaign_id = \(campaign)"
        ) {
            try ($0.next(), $0.next(), $0.next(), $0.next())
        }
    }

    func entered(_ variant: String?) -> Int { totals(of: CampaignCounts.entered, in: variant).values.reduce(0, +) }

    /// By reason. A `nil` variant stands for all.
    func totals(of measure: String, in variant: String? = nil) -> [String: Int] {
        let found = rows.filter { $0.measure == measure && $0.variant == variant ?? $0.variant }
        return Dictionary(found.map { ($0.reason, $0.total) }, uniquingKeysWith: +)
    }

    func counts(of variant: String?) -> JSONValue {
        func total(_ measure: Measure) -> Int { totals(of: measure.rawValue, in: variant).values.reduce(0, +) }
        let withoutPush = FeedCounts.receipts(from: totals(of: CampaignCounts.feed, in: variant))
        func receipts(_ kind: ReceiptKind) -> Int { total(Measure(kind)) + withoutPush[kind, default: 0] }
        return .of([
            "entered": entered(variant), "accepted": total(.accepted), "failed": total(.failed),
            "skipped": total(.skipped), "received": receipts(.received), "opened": receipts(.opened),
            "dismissed": receipts(.dismissed),
        ])
    }

    static let schema = Schema.object([
        "entered": .integer.saying("People, each time that they enter, also when held out. The rest count devices."),
        "accepted": .integer, "failed": .integer, "skipped": .integer, "received": .integer, "opened": .integer,
        "dismissed": .integer,
    ])
}
