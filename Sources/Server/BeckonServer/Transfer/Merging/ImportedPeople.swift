import BeckonDatabase
import BeckonWire

/// The people that a batch of rows names, changed in memory and then stored in bulk.
struct ImportedPeople {
    /// Indexes the ids that ``store(_:at:)`` returns.
    typealias Handle = Int

    private struct Entry {
        /// `nil` for a person who is new.
        var id: Int64?
        var externalID: String?
        /// JSON, which is parsed only to be merged.
        var attributes = "{}"
        var hasChanged = false
        /// Loaded only if the batch has any.
        var tags: [String] = []
        var newTags: Set<String> = []
        var choices: [Int64: Bool] = [:]
    }

    private let app: Int64
    /// The new people come last.
    private var entries: [Entry] = []
    private var byExternalID: [String: Handle] = [:]
    private var byID: [Int64: Handle] = [:]

    var newCount: Int { entries.count - byID.count }

    func isNew(_ externalID: String) -> Bool { byExternalID[externalID].map { entries[$0].id == nil } ?? false }

    init(of rows: [ImportRow], andOwners owners: [Int64], in app: Int64, _ reader: Reader) throws {
        self.app = app
        byExternalID.reserveCapacity(rows.count)
        entries.reserveCapacity(rows.count)
        let ids = try reader.personIDs(externalIDs: rows.compactMap { $0.personID }, in: app).values + owners
        guard !ids.isEmpty else { return }
        entries = try reader.all(
            "SELECT id, external_id, attributes FROM people WHERE id \(in: ids) ORDER BY id \(sql: reader.holdingRows)"
        ) { try Entry(id: $0.next(), externalID: $0.next(), attributes: $0.next()) }
        for (handle, entry) in entries.enumerated() {
            if let id = entry.id { byID[id] = handle }
            if let name = entry.externalID { byExternalID[name] = handle }
        }
        if rows.contains(where: { !$0.tags.isEmpty }) {
            try reader.forEach("SELECT person_id, name FROM tags WHERE person_id \(in: ids)") { row in
                if let handle = try byID[row.next()] { try entries[handle].tags.append(row.next()) }
            }
        }
    }

    /// Gives the row's attributes, tags and choices to the person that it names, or else to its device's `owner`, or else
    /// to a new anonymous person. Changes nothing if it throws.
    mutating func apply(_ row: ImportRow, owner: Int64?) throws -> Handle {
        let existing = if let name = row.personID { byExternalID[name] } else { owner.flatMap { byID[$0] } }
        if existing == nil { try row.personID?.checkAsNewExternalID() }
        var entry = existing.map { entries[$0] } ?? Entry(externalID: row.personID)
        if row.attributes != "{}", row.attributes != entry.attributes {
            let merged =
                entry.attributes == "{}" ? row.attributes : try Self.merge(row.attributes, into: entry.attributes)
            entry.hasChanged = entry.hasChanged || merged != entry.attributes
            entry.attributes = merged
        }
        if !row.tags.isEmpty {
            let added = try Tags.difference(from: entry.tags, adding: row.tags, removing: []).added
            entry.tags += added
            entry.newTags.formUnion(added)
        }
        // Among a person's rows, an opt-out holds.
        if !row.topics.isEmpty { entry.choices.merge(row.topics) { $0 && $1 } }
        if let existing {
            entries[existing] = entry
            return existing
        }
        if let name = row.personID { byExternalID[name] = entries.count }
        entries.append(entry)
        return entries.count - 1
    }

    private static func merge(_ changes: String, into stored: String) throws -> String {
        var attributes = try Attributes(JSONValue(parsing: stored.utf8))
        try attributes.apply(JSONValue(parsing: changes.utf8).object ?? [:])
        return attributes.values.json.description
    }

    func store(_ transaction: Transaction, at now: Timestamp) throws -> [Int64] {
        let ids = try entries.compactMap(\.id) + transaction.reserveIDs(in: "people", count: newCount)
        var (people, names, tags) = (Rows(), Rows(), Rows())
        var tagNames: Set<String> = []
        for (id, entry) in zip(ids, entries) {
            if entry.id == nil || entry.hasChanged {
                people.append(values: [
                    .integer(id), .integer(app), .textOrNull(entry.externalID), .text(entry.attributes),
                    .integer(now.milliseconds),
                ])
            }
            if entry.id == nil, let name = entry.externalID {
                names.append(values: [.integer(app), .text(name), .integer(id)])
            }
            for tag in entry.newTags {
                tags.append(id, tag)
                tagNames.insert(tag)
            }
        }
        try transaction.insert(
            into: "people (id, app_id, external_id, attributes, created_at)", people,
            onConflict: "ON CONFLICT (id) DO UPDATE SET attributes = excluded.attributes")
        try transaction.insert(into: "external_ids (app_id, external_id, person_id)", names)
        try transaction.insert(into: "tags (person_id, name)", tags)
        try transaction.noteTagNames(tagNames, in: app)
        try storeChoices(of: ids, transaction, at: now)
        return ids
    }

    /// Does in bulk what `Transaction.choose` does for one choice.
    private func storeChoices(of ids: [Int64], _ transaction: Transaction, at now: Timestamp) throws {
        guard entries.contains(where: { !$0.choices.isEmpty }) else { return }
        var earlier: [Int64: [Int64: TopicChoice]] = [:]
        try transaction.forEach(
            "SELECT person_id, topic_id, is_on, at, source FROM topic_choices WHERE person_id \(in: byID.keys)"
        ) {
            let (person, topic): (Int64, Int64) = try ($0.next(), $0.next())
            earlier[person, default: [:]][topic] = try TopicChoice(isOn: $0.next(), at: $0.next(), source: $0.next())
        }
        var rows = Rows()
        for (id, entry) in zip(ids, entries) {
            for (topic, isOn) in entry.choices {
                let choice = TopicChoice(isOn: isOn, at: now, source: .import)
                if earlier[id]?[topic].map(choice.replaces) ?? true { rows.append(id, topic, isOn, now, choice.source) }
            }
        }
        try transaction.insert(into: "topic_history (person_id, topic_id, is_on, at, source)", rows)
        try transaction.insert(
            into: "topic_choices (person_id, topic_id, is_on, at, source)", rows,
            onConflict: "ON CONFLICT (person_id, topic_id) DO UPDATE SET is_on = excluded.is_on, at = excluded.at")
    }
}
