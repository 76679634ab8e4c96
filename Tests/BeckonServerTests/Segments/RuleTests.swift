import BeckonDatabase
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct RuleTests {
    private func withPeople(_ population: Population, _ body: (Database, [Population.Member]) async throws -> Void)
        async throws
    {
        try await TestStorage.with { storage in
            try await storage.withDatabase { database in
                try await database.migrate(Migrations.all)
                let members = try await database.write { transaction in
                    try transaction.execute(
                        """
                        INSERT INTO apps (id, public_id, name, bundle_id, verifies_identity, sealed_identity_secret, created_at)
                        VALUES (1, 'app', 'Shop', 'shop', 0, \([UInt8(0)]), 0)
                        """)
                    return try population.stored(in: 1, beside: 2, transaction)
                }
                try await body(database, members)
            }
        }
    }

    @Test func randomRulesFindThePeopleThatAnOracleDoes() async throws {
        var population = Population(count: 120, seed: 7)
        let rules = (0..<700).map { population.rule(depth: $0 < 550 ? 0 : 3) }
        try await withPeople(population) { database, members in
            var telling = 0
            for (index, json) in rules.enumerated() {
                let expected = members.filter { !$0.isAbandoned && $0.meets(json) }
                if (1..<100).contains(expected.count) { telling += 1 }
                let rule = try await database.read { try RuleReader.read(JSONField(json), in: 1, $0) }
                let list = SegmentMembers(membership: rule.membership(at: Population.now), app: 1)
                let found = try await database.read { try list.page(1000, before: .max, $0).found }
                let wrong = Set(found).symmetricDifference(expected.map(\.id))
                #expect(wrong == [], "\(json), for \(members.first { wrong.contains($0.id) }.debugDescription)")
                guard index % 25 == 0 else { continue }

                // Again in small steps, so that many people stand at the edge of one.
                let (count, share) = try await database.count(rule, in: 1, at: Population.now, stepSize: 16)
                let phones = expected.flatMap(\.phones)
                #expect(share == 1 && count.people == expected.count, "\(json)")
                #expect(count.devices == phones.count && count.reachable == phones.count(where: \.isActive))
                let (paged, sample) = try await database.read { reader in
                    var (paged, last) = ([Int64](), Int64?.some(.max))
                    while let before = last {
                        let page = try list.page(9, before: before, stepSize: 3, reader)
                        (paged, last) = (paged + page.found, page.last)
                    }
                    return try (paged, list.sample(10, from: count.occupied, reader))
                }
                #expect(paged == expected.reversed().map(\.id) && sample == Array(paged.prefix(10)), "\(json)")
            }
            #expect(telling > rules.count / 2, "Most rules should tell some people from others.")
        }
    }

    @Test func rulesAtTheLimitsRunAndOthersAreRefusedByName() async throws {
        let leaf: JSONValue = [
            "event": "buy", "at_least": 1, "at_most": 9,
            "where": [["property": "a", "is": "set"], ["property": "a", "is": "contains", "value": 7]],
        ]
        func nested(_ depth: Int) -> JSONValue {
            (0..<depth).reduce(leaf) { inner, _ in
                ["all": [["person": "created_at", "is": "less", "value": "2030-01-01"], inner]]
            }
        }
        func wide(_ count: Int) -> JSONValue {
            ["any": (0..<count).map { ["attribute": "a", "is": "equal", "value": ($0 - 100).json] as JSONValue }.json]
        }
        let refusals: [(JSONValue, String)] = [
            (nested(RuleReader.maximumDepth + 1), "levels of all, any and not; the limit is 10"),
            (wide(RuleReader.maximumConditions + 1), "`rule` has more conditions than the limit of 200"),
            ([:], "`rule` must have one of all, any, not, attribute"),
            (["tag": "a", "topic": "b"], "`rule.topic` is not a known field"),
            (["not": ["topic": "nothing"]], "`rule.not.topic` names no topic"),
            (["message": "msg_1", "was": "opened"], "`rule.message` names no message"),
            (["attribute": "a b", "is": "set"], "`rule.attribute` must be 1 to 64 letters"),
            (["attribute": "a", "is": "greater", "value": "soon"], "`rule.value` must be a number or a date"),
            (["attribute": "a", "is": "equal"], "`rule.value` is required"),
            (["attribute": "a", "is": "equal", "value": "a\0"], "must not hold control characters"),
            (["attribute": "a", "is": "one_of", "value": []], "`rule.value` must not be empty"),
            (["attribute": "a", "is": "less", "value": [:]], "must have `days_from_now` or `hours_from_now`"),
            (["device": "colour", "is": "set"], "`rule.device` must be one of app_version,"),
            (["device": "os_version", "is": "less", "value": 17], "`rule.value` must be a version"),
            (["device": "language", "is": "greater", "value": "de"], "`rule.is` must be one of equal,"),
            (["device": "status", "is": "equal", "value": "asleep"], "`rule.value` must be one of active,"),
            (["event": "buy", "at_least": 3, "at_most": 2], "`rule.at_most` must not be below"),
            (["event": "buy", "at_least": 0], "`rule.at_least` must be above 0"),
            (["event": "buy", "where": [["property": "a\"", "is": "set"]]], "`rule.where[0].property` must not hold"),
        ]
        try await withPeople(Population(count: 60, seed: 1)) { database, members in
            for json in [nested(RuleReader.maximumDepth), wide(RuleReader.maximumConditions)] {
                let rule = try await database.read { try RuleReader.read(JSONField(json), in: 1, $0) }
                // Inside a further query, as a sender's statement may have it.
                let count: Int = try await database.read {
                    try $0.required(
                        """
                        SELECT COUNT(*) FROM people q WHERE q.app_id = 1 AND EXISTS (
                            SELECT 1 FROM people p WHERE p.id = q.id AND \(sql: rule.membership(at: Population.now)))
                        """)
                }
                #expect(count > 0 && count == members.count { !$0.isAbandoned && $0.meets(json) })
            }
            for (json, complaint) in refusals {
                let error = await #expect(throws: FieldError.self) {
                    try await database.read { try RuleReader.read(JSONField(json, path: "rule"), in: 1, $0) }
                }
                #expect(error?.description.contains(complaint) == true, "\(error.debugDescription)")
            }

            let steps = Locked(0)
            let (_, share) = try await database.count(.all([]), in: 1, at: Population.now, stepSize: 16) {
                steps.withLock { $0.increment() } == 1
            }
            #expect(share == 0.25, "A count that is stopped says how far it came.")
        }
    }
}
