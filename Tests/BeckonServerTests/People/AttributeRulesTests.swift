import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct AttributeRulesTests {
    private let rules = AttributeRules(
        types: ["name": .string, "age": .number, "paid": .bool, "born": .date, "likes": .list], serverOnly: ["paid"])

    @Test func valuesOfTheDeclaredTypeAreStoredAndDatesAreInUTC() throws {
        let fitting: [String: JSONValue] = [
            "name": "007", "age": 4.5, "paid": true, "born": "2024-02-29", "likes": ["a", 1], "other": ["any": [1]],
        ]
        #expect(try rules.checked(fitting, fromDevice: false) == fitting)
        #expect(
            try rules.checked(["born": "2026-03-05T01:30:00+02:00", "age": .null], fromDevice: true)
                == ["born": "2026-03-04T23:30:00.000Z", "age": .null])
    }

    @Test(
        arguments: [
            ("name", 7), ("age", "42"), ("paid", 1), ("born", "2026-02-29"), ("born", "05/03/2026"),
            ("born", 20_260_305),
            ("likes", "a"), ("likes", [["a"]]), ("phone_number", 4_670_123),
        ] as [(String, JSONValue)])
    func aValueOfAnotherTypeIsRefusedByName(name: String, value: JSONValue) {
        let error = #expect(throws: FieldError.self) { try rules.checked([name: value], fromDevice: false) }
        #expect(error?.path == "attributes.\(name)")
    }

    @Test(arguments: [true, .null] as [JSONValue]) func aDeviceNeitherSetsNorRemovesAServerOnlyAttribute(
        value: JSONValue
    ) {
        let (accepted, refusal) = rules.sifted(["paid": value, "age": 3], fromDevice: true)
        #expect(accepted == ["age": 3] && refusal?.path == "attributes.paid")
    }

    @Test(
        arguments: [
            ("zip", "01234", "01234"), ("phone_number", "0046 70", "0046 70"), ("age", " 042 ", 42),
            ("age", "-1.5", -1.5),
            ("paid", "Yes", true), ("paid", "0", false), ("born", "2026-03-05", "2026-03-05"),
            ("born", "2026-03-05 15:04", "2026-03-05T15:04:00.000Z"), ("likes", "a, b", ["a", "b"]),
            ("likes", "a, b|c", ["a, b", "c"]), ("likes", #"["a", 2]"#, ["a", 2]),
            ("age", "1,234", nil), ("age", "nan", nil), ("age", "1e999", nil), ("paid", "maybe", nil),
            ("born", "03/05/2026", nil), ("likes", "[a", nil),
        ] as [(String, String, JSONValue?)])
    func aCellIsReadByItsTypeOrRefused(name: String, cell: String, value: JSONValue?) {
        #expect((try? rules.value(fromText: cell, named: name)) == value)
    }

    @Test func aMergeTakesWhatIsMissingAsFarAsItFits() {
        let own = Attributes(
            .object(Dictionary(uniqueKeysWithValues: (1...199).map { ("n\($0)", JSONValue.bool(true)) })))
        let filled = own.filled(from: Attributes(["n1": false, "a": 1, "b": 2])).values
        #expect(filled.count == 200 && filled["n1"] == true && filled["a"] == 1)
    }

    @Test func tagsHaveOneSpellingAndALimit() throws {
        let difference = try Tags.difference(from: ["a", "b"], adding: ["a", "e\u{301}"], removing: ["a", "b", "z"])
        #expect(difference.added.map { Array($0.utf8) } == [[0xC3, 0xA9]] && difference.removed == ["b"])
        let full = (1...1000).map(String.init)
        #expect(try Tags.difference(from: full, adding: ["x"], removing: ["1"]).added == ["x"])
        #expect(throws: FieldError("tags", "would number 1001; the limit is 1000")) {
            try Tags.difference(from: full, adding: ["x"], removing: [])
        }
    }
}
