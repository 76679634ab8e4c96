import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct SpellingTests {
    /// What a column's cells are stored as.
    private func read(
        _ cells: String..., as type: AttributeType? = nil, named name: String = "x", query: [String: String] = [:]
    ) throws -> JSONValue {
        var rules = AttributeRules()
        rules.types[name] = type
        let conventions = try AttributeColumn.Conventions(
            options: ImportOptions(query: query), rules: rules, usesSemicolons: false, thisYear: 2026)
        var column = AttributeColumn(name, conventions)
        for cell in cells { column.sample(cell) }
        return try cells.map { try column.read(.string($0), conventions) ?? .null }.json
    }

    @Test(arguments: [
        "2026-03-25", "2026/3/25", "25.03.2026", "25/3/2026", "03/25/2026", "25-Mar-2026", "March 25th, 2026",
        "Wed, 25 March 2026", "2026-03-25 00:00:00", "3/25/2026 12:00 AM",
    ])
    func aDayIsTheSameInEverySpelling(text: String) throws {
        #expect(try read(text) == ["2026-03-25"] && read(text, as: .date) == ["2026-03-25"])
    }

    @Test(arguments: [
        "2026-03-25T14:05:00Z", "2026-03-25 14:05", "2026-03-25 14:05:00.000 UTC", "3/25/2026 2:05 PM",
        "25.03.2026, 14:05",
        "2026-03-25 14:05:00+00", "2026-03-25T19:35:00+05:30",
    ])
    func aTimeIsTheSameInEverySpelling(text: String) throws { #expect(try read(text) == ["2026-03-25T14:05:00Z"]) }

    @Test func theColumnOrTheCallerTellsTheOrderAndNothingIsGuessed() throws {
        #expect(try read("03/04/2026", "13/04/2026") == ["2026-04-03", "2026-04-13"])
        #expect(try read("03/04/2026", "04/13/2026") == ["2026-03-04", "2026-04-13"])
        #expect(try read("3/4/55", "3/4/30", query: ["dates": "month_first"]) == ["1955-03-04", "2030-03-04"])
        #expect(try read("03/04/2026", query: ["dates": "text"]) == ["03/04/2026"])
        #expect(throws: AttributeColumn.Ambiguity.self) { try read("03/04/2026") }
        #expect(throws: AttributeColumn.Ambiguity.self) { try read("03/04/2026", "13/04/2026", "04/13/2026") }
        #expect(throws: AttributeColumn.Ambiguity.self) { try read("13/04/26") }
        #expect(throws: FieldError.self) { try read("13/04/2026", query: ["dates": "month_first"]) }
        #expect(throws: FieldError.self) { try read("30/02/2026", as: .date) }
    }

    @Test func whatOnlyLooksLikeADateOrANumberStaysText() throws {
        for text in ["007", "1.2.24", "10-11-12", "20260325", "01 12 2026", "May", "1,5", "31/02/2026", "Jan Mar 2026"]
        {
            #expect(try read(text) == [text.json])
        }
        #expect(try read("25-03-2026", named: "order_id") == ["25-03-2026"])
        #expect(try read("25/03/2026", "call", "write") == ["25/03/2026", "call", "write"])
        #expect(try read("0046 70", named: "phone_number") == ["0046 70"])
        #expect(throws: FieldError.self) { try read("4.67012E+10", named: "phone_number") }
    }

    @Test func declaredTypesTakeLocalSpellings() throws {
        #expect(try read("1.234,5", "1 234", "2,500", "NULL", as: .number) == [1234.5, 1234, 2.5, .null])
        #expect(try read("1,234.5", "2,500", "12,34,567", "-0.125", as: .number) == [1234.5, 2500, 1_234_567, -0.125])
        #expect(try read("1,234", as: .number, query: ["decimal": "comma"]) == [1.234])
        #expect(throws: AttributeColumn.Ambiguity.self) { try read("1,234", as: .number) }
        #expect(try read("1.2E+01", "12.0", as: .number) == [12, 12])
        #expect(try read("46106", "46106,5", named: "signup_date") == ["2026-03-25", "2026-03-25T12:00:00Z"])
        #expect(try read("46106", named: "points_to_date") == ["46106"])
        #expect(try read("WAHR", "No", "1", as: .bool) == [true, false, true])
        #expect(try read("20260325", "1774447500", as: .date) == ["2026-03-25", "2026-03-25T14:05:00.000Z"])
    }
}
