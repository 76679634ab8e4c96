import BeckonWire

/// How far a device has read each channel of one person's feed, in one language.
struct FeedCursor: Sendable, CustomStringConvertible {
    private let person: Int64
    private let language: String
    /// A channel is missing if it was closed when the device last started afresh.
    var versions: [FeedChannel: Int64] = [:]
    /// Of the topics that the device holds.
    var topicsDigest = ""

    init(for owner: FeedOwner) {
        person = owner.person
        language = owner.language?.description ?? ""
    }

    /// `nil` unless `text` is a cursor of this person and language.
    init?(_ text: String, for owner: FeedOwner) {
        self.init(for: owner)
        let pieces = text.split(separator: "_", omittingEmptySubsequences: false)
        guard pieces.starts(with: ["\(person)", language[...]]) else { return nil }
        for (channel, piece) in zip(FeedChannel.allCases, pieces.dropFirst(2)) { versions[channel] = Int64(piece) }
        topicsDigest = String(pieces.dropFirst(2 + FeedChannel.allCases.count).first ?? "")
    }

    var description: String {
        let channels = FeedChannel.allCases.map { versions[$0]?.description ?? "" }
        return (["\(person)", language] + channels + (topicsDigest.isEmpty ? [] : [topicsDigest])).joined(
            separator: "_")
    }
}
