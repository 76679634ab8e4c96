import BeckonWire

/// Turns a file's records into rows, and reports those that give none.
struct RowReader {
    private(set) var report = ImportReport()
    /// Of the rows that were given out.
    private(set) var attributeNames: Set<String> = []
    private let columns: ImportColumns
    private var names = KnownNames()

    private static let maximumDevices = 1000

    /// What the objects in a list of devices may have.
    private static let deviceMembers: [(String, ImportTarget.Field)] = [
        ("token", .token), ("fcm_token", .firebaseToken), ("platform", .platform), ("environment", .environment),
        ("language", .language), ("time_zone", .timeZone), ("status", .status),
    ]

    init(_ columns: ImportColumns) { self.columns = columns }

    /// Gives a row for each of the record's devices, or one for its person.
    mutating func read(_ record: SourceRecord, _ give: (ImportRow) throws -> Void) throws {
        var draft = RowDraft(line: record.line)
        if let problem = record.problem { draft.fail(problem) }
        let own = try columns.columns(named: record.names)
        for (index, value) in record.values.enumerated() where value.string?.isEmpty == false {
            guard index >= own.count || (own[index].name.isEmpty && !own[index].isMapped) else { continue }
            draft.fail(
                Self.quote(value)
                    + " is in column \(index + 1), which has no name. A cell that holds the separator needs quotes.")
        }
        let isPersonAlone = columns.source == .beckon && !own.contains { $0.target.holdsTokens }
        try columns.forEachValue(of: record) { column, value in
            if isPersonAlone, !column.isMapped, case .field(let field) = column.target, field.describesDevice {
                draft.attributes[field.rawValue] = value
            } else {
                try set(column, to: value, in: &draft)
            }
        }
        guard draft.devices.count <= Self.maximumDevices else {
            let reason = "The person has \(draft.devices.count) devices; the limit is \(Self.maximumDevices)."
            return report.skip(ImportError(line: record.line, reason: reason))
        }

        guard !draft.devices.isEmpty else {
            let expectsToken = own.contains { $0.target == .field(.token) || $0.target == .field(.firebaseToken) }
            return try finish(draft, expectsToken: expectsToken, give)
        }
        if draft.tokens.apns != nil || draft.tokens.firebase != nil { try finish(draft, expectsToken: true, give) }
        for device in draft.devices {
            var one = draft
            one.tokens = (device.string, nil)
            for (name, field) in Self.deviceMembers {
                if let value = device[name], value != .null, value != "" {
                    set(field, to: value, isCertain: true, in: &one)
                }
            }
            if device["notifications_enabled"] == false { one.row.isDenied = true }
            try finish(one, expectsToken: true, give)
        }
    }

    private mutating func set(_ column: ImportColumn, to value: JSONValue, in draft: inout RowDraft) throws {
        if let problem = column.problem {
            return draft.warnings.append("\"\(column.name.abbreviated)\" \(problem), so it was left out.")
        }
        do {
            switch column.target {
            case .field(.ignore): break
            case .field(.devices): draft.devices += value.items
            case .field(.tags):
                guard value.string?.standsForNothing != true else { break }
                for tag in value.items {
                    draft.row.tags.append(try Tags.checked(JSONField(tag.plainText?.json ?? tag, path: "tags")))
                }
            case .field(let field):
                if column.isFallback, draft.row.timeZone != nil { break }
                set(field, to: value, isCertain: column.isMapped || columns.source != .beckon, in: &draft)
            case .topic:
                guard let topic = column.topic, value.string?.standsForNothing != true else { break }
                guard let isOn = value.plainText?.truth else { throw FieldError(column.name, "must be true or false") }
                draft.row.topics[topic] = isOn
            case .attribute(let name):
                if column.attribute?.samples == 0, let text = value.string { column.attribute?.sample(text) }
                if let value = try column.attribute?.read(value, columns.conventions) { draft.attributes[name] = value }
            }
        } catch let error as FieldError {
            draft.fail("\(Self.quote(value)): \(error)")
        } catch let error as AttributeColumn.Ambiguity {
            throw ImportRefusal(
                "Line \(draft.row.line): \(Self.quote(value)) in \"\(column.name.abbreviated)\" \(error.advice).")
        }
    }

    private mutating func set(
        _ field: ImportTarget.Field, to value: JSONValue, isCertain: Bool, in draft: inout RowDraft
    ) {
        let problem: String?
        if case .double = value, field == .personID {
            problem = "is not a whole number that fits a person_id. Write it in quotes"
        } else if let text = value.plainText?.trimmed {
            guard !text.isEmpty, !text.standsForNothing else { return }
            problem = draft.set(field, to: text, isCertain: isCertain, &names)
        } else {
            guard value != .null, value != [] else { return }
            problem = "is not a single value for \(field.rawValue)"
        }
        guard let problem else { return }
        // Nobody can mend a vendor's export at its source, and the device is worth more than these.
        if columns.source != .beckon, [.language, .timeZone, .members].contains(field) {
            draft.warnings.append("\(Self.quote(value)) \(problem), so it was left out.")
        } else {
            draft.fail("\(Self.quote(value)) \(problem).")
        }
    }

    private mutating func finish(_ unjudged: RowDraft, expectsToken: Bool, _ give: (ImportRow) throws -> Void) throws {
        var draft = unjudged
        if let platform = draft.otherPlatform { return report.skip(platform: platform) }
        draft.claimTokens()
        if draft.row.claims.isEmpty {
            if draft.row.personID == nil {
                draft.fail(expectsToken ? "The token is empty." : "The person_id is empty.")
            }
            draft.row.lacksToken = expectsToken
            // With no device to describe, they describe the person.
            for case (let name, let text?) in [("language", draft.row.language), ("time_zone", draft.row.timeZone)]
            where !expectsToken {
                draft.attributes[name] = .string(text)
            }
        }
        do { draft.row.attributes = try Attributes.stored(draft.attributes) } catch { draft.fail(error.description) }
        var row = draft.row
        if let problem = draft.problem {
            report.skip(ImportError(line: row.line, reason: problem))
            // A mistake in another cell must not lose an opt-out.
            guard row.isUnsubscribed, !row.claims.isEmpty else { return }
            var optOut = ImportRow(line: row.line)
            (optOut.claims, optOut.isUnsubscribed, optOut.isOnlyOptOut) = (row.claims, true, true)
            return try give(optOut)
        }
        for warning in draft.warnings { report.warn(ImportError(line: row.line, reason: warning)) }
        for name in draft.attributes.keys where !attributeNames.contains(name) { attributeNames.insert(name) }
        if !draft.facts.isEmpty { row.facts = draft.facts.json.description }
        row.environment = row.environment ?? columns.conventions.options.environment
        try give(row)
    }

    private static func quote(_ value: JSONValue) -> String {
        value.string.map { "\"\($0.abbreviated)\"" } ?? value.description.abbreviated
    }
}

extension Attributes {
    /// The JSON of a new person's values, which hold no null. Checks the limits without writing it twice.
    fileprivate static func stored(_ values: [String: JSONValue]) throws(FieldError) -> String {
        let text = JSONValue.object(values).description
        if values.count > maximumCount || text.utf8.count > maximumBytes {
            var attributes = Attributes()
            try attributes.apply(values)
        }
        return text
    }
}
