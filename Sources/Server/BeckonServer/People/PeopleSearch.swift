import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

/// One page of an app's people, or of those that a text finds: exact matches, and then the rest from the newest.
///
/// An index of all text would slow every import, so a search reads people in turn, and each page reads only so many.
/// A cursor is how many exact matches have been given, and the last person that was read.
struct PeopleSearch {
    private static let mostPeopleRead = 25_000
    /// People with many attributes are slow to read, so a page also ends after this long.
    private static let patienceSeconds = 0.06
    private static let peoplePerRead = 250

    static let summary = Schema.object([
        "key": .string, "person_id": .string.orNull, "attributes": .map(.anything),
        "devices": .integer.saying("How many they have."), "created_at": .time,
    ])

    static let schema = Schema.object([
        "people": .array(summary),
        "next": .string.orNull.saying("The next page's `cursor`. A page may be short or empty and have one."),
        "searched": .number.saying("Roughly the share of the people that has been read so far, from 0 to 1."),
    ])

    let text: String?
    let app: Int64
    let paging: Paging
    let reader: Reader

    private var limit: Int { paging.rowsToRead - 1 }

    func page() throws -> Response {
        let exact = try text.map(exactMatches) ?? []
        let given = min(max(Int(paging.after[0]), 0), exact.count)
        let first = exact.dropFirst(given).prefix(limit)
        let (others, last) = try walk(for: limit - first.count, passingOver: exact)
        return try .json(
            .of([
                "people": reader.summarize(people: first + others), "next": last.map { "\(given + first.count)_\($0)" },
                "searched": last.map(share) ?? 1,
            ]))
    }

    /// By the app's id, Beckon's key, a device's id or a token.
    private func exactMatches(_ text: String) throws -> [Int64] {
        let holders = try TokenKind.allCases.compactMap { kind in
            let digest = kind.digest(of: kind == .apns ? text.lowercased() : text)
            return try reader.value(
                "SELECT device_id FROM token_claims WHERE app_id = \(app) AND digest = \(digest)", as: Int64.self)
        }
        let devices = [PublicID.deviceNumber(text)].compactMap { $0 } + holders
        let keyed = try PublicID.personNumber(text).flatMap {
            try reader.value("SELECT id FROM people WHERE id = \($0) AND app_id = \(app)", as: Int64.self)
        }
        let people =
            try [reader.personID(externalID: text, in: app), keyed]
            + devices.map { try reader.device($0, in: app)?.personID }
        var seen: Set<Int64> = []
        return people.compactMap { $0 }.filter { seen.insert($0).inserted }
    }

    /// `last` is the last person that need not be read again; `nil` if nobody is left.
    private func walk(for wanted: Int, passingOver exact: [Int64]) throws -> (found: [Int64], last: Int64?) {
        let clock = SystemClock()
        let deadline = clock.uptime + Self.patienceSeconds
        var search = text.map(SearchText.init)
        let columns: SQL = search == nil ? "'', ''" : "external_id, attributes"
        let size = Self.peoplePerRead
        var found: [Int64] = []
        var last = paging.after[1]
        for _ in 0..<Self.mostPeopleRead / size {
            let people: [(id: Int64, isSomebody: Bool, name: String, attributes: String)] = try reader.all(
                """
                SELECT id, \(sql: .isSomebody), \(sql: columns) FROM people
                WHERE \(sql: .people(of: app, before: last)) LIMIT \(size)
                """
            ) { try ($0.next(), $0.next(), $0.next(), $0.next()) }
            for person in people {
                if person.isSomebody, !exact.contains(person.id),
                    try search?.matches(id: person.name, attributes: person.attributes) ?? true
                {
                    guard found.count < wanted else { return (found, last) }
                    found.append(person.id)
                }
                last = person.id
            }
            if people.count < size { return (found, nil) }
            if clock.uptime > deadline { break }
        }
        return (found, last)
    }

    private func share(upTo last: Int64) throws -> Double {
        func first(_ walk: SQL) throws -> Double {
            try Double(reader.value("SELECT id FROM people WHERE \(sql: walk) LIMIT 1", as: Int64.self) ?? 0)
        }
        let (oldest, newest) = try (first(.people(of: app, after: 0)), first(.people(of: app, before: .max)))
        return min(max((newest - Double(last)) / (newest - oldest + 1), 0), 1)
    }
}

extension Reader {
    /// The people as lists show them.
    func summarize(people ids: some Collection<Int64>) throws -> [JSONValue] {
        let people: [(Int64, JSONValue)] = try all(
            """
            SELECT p.id, p.external_id, p.attributes, p.created_at,
                (SELECT COUNT(*) FROM devices d WHERE d.app_id = p.app_id AND d.person_id = p.id)
            FROM people p WHERE p.id \(in: ids)
            """
        ) { row in
            let id: Int64 = try row.next()
            return try (
                id,
                .of([
                    "key": PublicID.person(id), "person_id": row.next(String?.self),
                    "attributes": row.next(JSONValue.self), "created_at": row.next(Timestamp.self),
                    "devices": row.next(Int.self),
                ])
            )
        }
        let byID = Dictionary(uniqueKeysWithValues: people)
        return ids.compactMap { byID[$0] }
    }
}

/// Of `people`.
extension SQL {
    /// False for the anonymous person that a device leaves behind when somebody logs in, who is neither listed nor counted.
    static let isSomebody: SQL = """
        external_id IS NOT NULL
            OR (SELECT 1 FROM devices d WHERE d.app_id = people.app_id AND d.person_id = people.id LIMIT 1) IS NOT NULL
        """

    /// A condition with its order. Given `app_id =`, PostgreSQL may walk every app's people by their primary key; with
    /// a list, the app is part of an order that only `people_by_app` has.
    static func people(of app: Int64, after person: Int64) -> SQL {
        "app_id \(in: [app]) AND id > \(person) ORDER BY app_id, id"
    }

    static func people(of app: Int64, before person: Int64) -> SQL {
        "app_id \(in: [app]) AND id < \(person) ORDER BY app_id DESC, id DESC"
    }
}
