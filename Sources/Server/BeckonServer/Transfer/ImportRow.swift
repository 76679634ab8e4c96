import BeckonWire

/// A person of an imported file, with at most one device.
struct ImportRow: Sendable {
    /// One of a device's tokens.
    struct Claim: Sendable {
        let kind: TokenKind
        let token: String
        /// Empty until the row has been packed, which is done beside the reading.
        var digest = ""
    }

    /// Where it stands in the file. Several rows can share a line.
    var number = 0
    var line: Int

    var personID: String?
    /// A JSON object, which a new person gets as it is.
    var attributes = "{}"
    var tags: [String] = []
    var topics: [Int64: Bool] = [:]

    /// Empty for a person alone.
    var claims: [Claim] = []
    /// The row should have had a token. Its person is stored, but it counts as skipped.
    var lacksToken = false
    /// The row has been reported as broken, and is here only because it unsubscribes its tokens.
    var isOnlyOptOut = false
    var language: String?
    var timeZone: String?
    var environment: PushEnvironment?
    var isUnsubscribed = false
    var isDenied = false
    /// Why its tokens are dead.
    var verdict: DeviceStatus?
    /// A JSON object of versions and the model.
    var facts: String?

    /// One of its tokens is in an earlier row.
    var isRepeat = false
    /// The number that its device gets if it is new, from a ``DeviceReservation``.
    var reservedID: Int64?

    func token(_ kind: TokenKind) -> String? { claims.first { $0.kind == kind }?.token }
}

extension ImportRow {
    /// Sorts by person, and then as in the file. Shorter ids go first, so `9` stays before `10`.
    var packed: Packer {
        var record = Packer()
        record.add(personID)
        record.add(number)
        record.add(line)
        record.add(claims.count)
        for claim in claims {
            record.add(claim.kind == .apns)
            record.add(claim.token)
            record.add(claim.kind.digest(of: claim.token))
        }
        record.add(isUnsubscribed)
        record.add(isDenied)
        record.add(lacksToken)
        record.add(isOnlyOptOut)
        record.add(attributes)
        record.add(language)
        record.add(timeZone)
        record.add(environment?.rawValue)
        record.add(verdict?.rawValue)
        record.add(facts)
        record.add(tags.count)
        for tag in tags { record.add(tag) }
        record.add(topics.count)
        for (topic, isOn) in topics {
            record.add(Int(topic))
            record.add(isOn)
        }
        return record
    }

    /// Reads no further than the tokens and what is said of them.
    init(claimsOf record: inout Unpacker) {
        personID = record.text()
        number = record.number()
        line = record.number()
        for _ in 0..<record.number() {
            claims.append(
                Claim(kind: record.flag() ? .apns : .firebase, token: record.text() ?? "", digest: record.text() ?? ""))
        }
        isUnsubscribed = record.flag()
        isDenied = record.flag()
        lacksToken = record.flag()
        isOnlyOptOut = record.flag()
    }

    init(_ packed: Unpacker) {
        var record = packed
        self.init(claimsOf: &record)
        attributes = record.text() ?? "{}"
        language = record.text()
        timeZone = record.text()
        environment = record.text().flatMap(PushEnvironment.init)
        verdict = record.text().flatMap(DeviceStatus.init)
        facts = record.text()
        for _ in 0..<record.number() { tags.append(record.text() ?? "") }
        for _ in 0..<record.number() {
            let topic = Int64(record.number())
            topics[topic] = record.flag()
        }
    }
}
