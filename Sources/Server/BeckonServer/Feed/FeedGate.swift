import BeckonDatabase
import BeckonWire

/// Keeps a page's pushes from pointing at an inbox or in-app message that their person does not get.
struct FeedGate {
    /// `leftOut` is `nil` for a post that feeds take in, with their values, only when they are read.
    private let parts: [(post: FeedPost, leftOut: Set<Int64>?)]

    /// `nil` if the push points at nothing.
    init?(_ page: Page, content: JSONValue, _ reader: Reader) throws {
        guard content[PushContent.field] ?? .null != .null, !FeedChannel.all(in: content).isEmpty else { return nil }
        parts = try reader.all(
            "SELECT \(sql: FeedPost.columns) FROM feed_posts WHERE run_id = \(page.run.id) AND sent_at IS NOT NULL",
            FeedPost.init
        ).map { post in try (post, post.lastPerson != nil ? nil : Self.people(leftOutOf: post, on: page, reader)) }
    }

    /// Why the push of a row of ``Page/rows(for:by:about:under:)`` is not to be sent, if it is not.
    func skip(_ target: Target, in row: Row) -> RenderedPage.Skip? {
        for (post, leftOut) in parts {
            if post.channel == .inbox, post.predates(target.person) {
                return .init(target: target, reason: Outcome.joinedLater)
            }
            guard leftOut?.contains(target.person) ?? !post.neededValues.isEmpty else { continue }
            let values = row.withBytes(PageColumn.attributes) { json in
                row.withBytes(PageColumn.personID) {
                    StoredAttributes(json: json, personID: $0).values(named: post.neededValues)
                }
            }
            let lacking = post.neededValues.first { values[$0] == nil }
            if lacking != nil || leftOut != nil {
                return .init(target: target, reason: Outcome.missingValue, detail: lacking ?? post.onlyNeededValue)
            }
        }
        return nil
    }

    /// Whatever values they have been given since. A page of retries has been through the gate before.
    private static func people(leftOutOf post: FeedPost, on page: Page, _ reader: Reader) throws -> Set<Int64> {
        guard !post.neededValues.isEmpty, post.isLive(at: post.sentAt), let (after, last) = page.bounds else {
            return []
        }
        let people: [Int64] = try reader.values(
            """
            SELECT r.person_id FROM recipients r
            WHERE r.run_id = \(post.run) AND r.person_id BETWEEN \(after.person) AND \(last.person) AND (
                SELECT 1 FROM feed_items i
                WHERE i.person_id = r.person_id AND i.run_id = r.run_id AND i.channel = \(post.channel)) IS NULL
            """)
        return Set(people)
    }
}
