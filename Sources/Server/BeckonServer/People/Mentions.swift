import BeckonDatabase
import BeckonWire

// Messages, drafts, campaigns and segments keep the ids that they name as text.
extension Transaction {
    /// Replaces `names` with `new` or, for `nil`, removes them. Returns the messages that named the person.
    @discardableResult
    func replaceMentions(of names: [String], with new: String?, person: Int64, in app: Int64) throws -> [Int64] {
        func replaced(_ list: JSONValue) -> JSONValue {
            list.array.map { .array($0.compactMap { $0.string.map(names.contains) == true ? new?.json : $0 }) } ?? list
        }

        // An erased person's key names nobody, and keeps a list that must stay valid from being empty.
        try replaceStandingMentions(of: names, with: new ?? PublicID.person(person), in: app)

        var messages: [Int64] = try values(
            "SELECT r.message_id FROM recipients t CROSS JOIN runs r WHERE t.person_id = \(person) AND r.id = t.run_id")
        try forEach("SELECT id, unknown_people FROM messages WHERE app_id = \(app) AND unknown_people <> '[]'") { row in
            let (id, unknown) = try (row.next(Int64.self), row.next(JSONValue.self))
            if replaced(unknown) != unknown { messages.append(id) }
        }
        let addressed: [(id: Int64, audience: JSONValue, unknown: JSONValue)] = try all(
            "SELECT id, audience, unknown_people FROM messages WHERE id \(in: messages) ORDER BY id \(dialect: .locked)"
        ) { try ($0.next(), $0.next(), $0.next()) }
        for message in addressed {
            let (audience, unknown) = (message.audience.changing("sample", replaced), replaced(message.unknown))
            guard audience != message.audience || unknown != message.unknown else { continue }
            try execute(
                "UPDATE messages SET audience = \(audience), unknown_people = \(unknown) WHERE id = \(message.id)")
        }

        var drafts: [(id: Int64, revision: Int64, message: JSONValue)] = []
        try forEach("SELECT id, revision, message FROM drafts WHERE app_id = \(app)") { row in
            let (id, revision, message) = try (row.next(Int64.self), row.next(Int64.self), row.next(JSONValue.self))
            let changed = message.changing("to") { $0.changing("people", replaced) }
            if changed != message { drafts.append((id, revision, changed)) }
        }
        // A new revision keeps a browser that has the draft open from saving the name again.
        for draft in drafts {
            try execute(
                "UPDATE drafts SET message = \(draft.message), revision = \(draft.revision + 1) WHERE id = \(draft.id)")
        }
        return addressed.map(\.id)
    }

    /// In campaigns and segments, deleted ones too.
    private func replaceStandingMentions(of names: [String], with new: String, in app: Int64) throws {
        guard names.contains(where: { $0 != new }) else { return }
        func replaced(_ ids: JSONValue) -> JSONValue {
            if let list = ids.array { return .array(list.map(replaced)) }
            return ids.string.map(names.contains) == true ? new.json : ids
        }
        func replacedInRule(_ rule: JSONValue) -> JSONValue {
            if let rules = rule.array { return .array(rules.map(replacedInRule)) }
            // `contains` has a part of many ids, which only happens to be the whole of this one.
            if rule["person"] == "person_id", rule["is"] != "contains" { return rule.changing("value", replaced) }
            return ["all", "any", "not"].reduce(rule) { $0.changing($1, replacedInRule) }
        }
        try rewrite("definition", of: "campaigns", in: app) {
            $0.changing("to") { $0.changing("people", replaced) }
        }
        try rewrite("rule", of: "segments", in: app, by: replacedInRule)
    }

    /// Holds only the rows that change, and reads those again, so that an edit made meanwhile is kept.
    private func rewrite(_ column: SQL, of table: SQL, in app: Int64, by change: (JSONValue) -> JSONValue) throws {
        var ids: [Int64] = []
        try forEach("SELECT id, \(sql: column) FROM \(sql: table) WHERE app_id = \(app)") { row in
            let (id, json) = try (row.next(Int64.self), row.next(JSONValue.self))
            if change(json) != json { ids.append(id) }
        }
        for id in ids.sorted() {
            let held = try value(
                "SELECT \(sql: column) FROM \(sql: table) WHERE id = \(id) \(dialect: .locked)", as: JSONValue.self)
            guard let held else { continue }
            try execute("UPDATE \(sql: table) SET \(sql: column) = \(change(held)) WHERE id = \(id)")
        }
    }
}

extension JSONValue {
    /// This value with one member changed, if it has that member.
    fileprivate func changing(_ name: String, _ change: (JSONValue) -> JSONValue) -> JSONValue {
        guard var members = object, let member = members[name] else { return self }
        members[name] = change(member)
        return .object(members)
    }
}
