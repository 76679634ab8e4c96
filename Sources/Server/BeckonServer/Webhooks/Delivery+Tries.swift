import BeckonDatabase
import BeckonWire

/// How long to wait after failures.
enum WebhookBackoff {
    /// Seconds between the tries at one delivery: about three days in all.
    private static let delays: [Double] = [5, 30, 120, 600, 1800, 3600, 7200, 18_000, 36_000, 50_400, 72_000, 86_400]
    /// After this many failures in a row, a receiver gets one request at a time, with rests between them.
    static let tolerance = 5
    /// A webhook that has only failed for this long is turned off.
    static let patienceSeconds = 3.0 * 86_400

    /// `nil` if there are no tries left.
    static func delay(afterAttempt attempt: Int) -> Double? {
        delays.dropFirst(max(attempt - 1, 0)).first.map { $0 * .random(in: 0.9...1.1) }
    }

    /// For all of a webhook's deliveries. It stays short, so that one which is always refused holds up the rest little.
    static func rest(afterFailures failures: Int, askedFor retryAfter: Int) -> Double {
        let own = failures < tolerance ? 0 : min(1 << min(failures - tolerance, 6), 60)
        return Double(max(own, min(retryAfter, 3600)))
    }
}

extension Transaction {
    /// A delivery whose server has said nothing for this long is tried again.
    private static let deliveryLeaseSeconds = 120.0
    private static let triesKept = 20

    /// Leases the webhook's longest due delivery, other than those in `busy`.
    func leaseDelivery(to webhook: Int64, except busy: Set<Int64>, at now: Timestamp) throws -> (Webhook, Delivery)? {
        let due: SQL = "webhook_id = \(webhook) AND due_at <= \(now)"
        guard let webhook = try webhooks(where: "id = \(webhook) AND \(sql: Webhook.isReady(at: now))").first,
            let next = try deliveries(
                where: "\(sql: due) AND NOT (id \(in: busy)) ORDER BY due_at, id LIMIT 1 \(dialect: .skippingLocked)"
            ).first
        else { return nil }
        // After a try, the receiver may know the id, and would pass over anything added to it.
        if next.attempts == 0, next.itemCount <= Parcel.maximumItems / 2 { try fill(next, from: due) }
        let leased = try first(
            """
            UPDATE webhook_deliveries SET attempts = attempts + 1, due_at = \(now.adding(seconds: Self.deliveryLeaseSeconds))
            WHERE id = \(next.id) RETURNING \(sql: Delivery.columns)
            """, Delivery.init)
        return leased.map { (webhook, $0) }
    }

    /// Moves into `head` the untried deliveries of its type that are next in line, so that requests grow with the load.
    private func fill(_ head: Delivery, from due: SQL) throws {
        let line: [(id: Int64, type: WebhookType, attempts: Int, count: Int, bytes: Int)] = try all(
            """
            SELECT id, type, attempts, item_count, bytes FROM webhook_deliveries WHERE \(sql: due)
            ORDER BY due_at, id LIMIT \(Parcel.maximumItems)
            """
        ) { try ($0.next(), $0.next(), $0.next(), $0.next(), $0.next()) }
        var (count, bytes) = (head.itemCount, line.first { $0.id == head.id }?.bytes ?? Parcel.maximumBytes)
        var followers: [Int64] = []
        for other in line where other.id != head.id && other.type == head.type && other.attempts == 0 {
            (count, bytes) = (count + other.count, bytes + other.bytes)
            guard count <= Parcel.maximumItems, bytes <= Parcel.maximumBytes else { break }
            followers.append(other.id)
        }
        guard !followers.isEmpty else { return }
        var (ids, parcel) = ([Int64](), Parcel())
        try forEach(
            """
            SELECT id, \(sql: Parcel.columns) FROM webhook_deliveries
            WHERE id \(in: followers + [head.id]) AND attempts = 0 ORDER BY id \(dialect: .skippingLocked)
            """
        ) { row in
            try ids.append(row.next())
            try parcel.append(Parcel(&row))
        }
        try execute("DELETE FROM webhook_deliveries WHERE id \(in: ids.filter { $0 != head.id })")
        try replaceItems(ofDelivery: head.id, with: parcel)
    }

    /// Ends a lease. A failure counts only if no other server has taken the delivery over since.
    func record(_ result: DeliveryTry, of leased: Delivery, at now: Timestamp) throws {
        guard let delivery = try deliveries(where: "id = \(leased.id) \(dialect: .locked)").first,
            delivery.state != .delivered, result.error == nil || delivery.attempts == leased.attempts
        else { return }
        let mayRepeat = result.error != nil && delivery.type != .test
        let due = (mayRepeat ? WebhookBackoff.delay(afterAttempt: delivery.attempts) : nil).map(now.adding(seconds:))
        let state: Delivery.State = result.error == nil ? .delivered : due == nil ? .failed : .pending
        let tries = Array((delivery.tries + [result.json(at: now)]).suffix(Self.triesKept))
        try execute(
            """
            UPDATE webhook_deliveries SET state = \(state), due_at = \(due), tries = \(tries.json),
                expires_at = \(state.expiry(from: now)) \(sql: state == .delivered ? ", items = NULL" : "")
            WHERE id = \(delivery.id)
            """)
    }

    /// Keeps track of how the receiver is doing. Returns the webhook's new state if this turned it off.
    func noteHealth(of tried: Webhook, after result: DeliveryTry, at now: Timestamp) throws -> Webhook.State? {
        // An answer from an earlier URL says nothing of this one.
        let same: SQL = "id = \(tried.id) AND url = \(tried.url) AND state = \(Webhook.State.active)"
        guard result.error != nil else {
            try execute("UPDATE webhooks SET failures = 0, failing_since = NULL WHERE \(sql: same) AND failures > 0")
            return nil
        }
        guard let webhook = try webhooks(where: "\(sql: same) \(dialect: .locked)").first else { return nil }
        let (failures, since) = (webhook.failures + 1, webhook.failingSince ?? now)
        let isHopeless =
            failures > WebhookBackoff.tolerance && now.seconds(since: since) > WebhookBackoff.patienceSeconds
        let state: Webhook.State = result.answer?.status == 410 ? .gone : isHopeless ? .unreachable : .active
        let rest = now.adding(
            seconds: WebhookBackoff.rest(afterFailures: failures, askedFor: result.answer?.retryAfter ?? 0))
        try execute(
            """
            UPDATE webhooks SET state = \(state), failures = \(failures), failing_since = \(since),
                not_before = CASE WHEN \(rest) > not_before THEN \(rest) ELSE not_before END
            WHERE id = \(webhook.id)
            """)
        return state == .active ? nil : state
    }
}

extension Webhook {
    static func isReady(at now: Timestamp) -> SQL { "state = \(State.active) AND not_before <= \(now)" }
}
