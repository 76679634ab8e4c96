/// Expressions that read free-form values, and give the same answer in both databases. None of them fails on bad
/// input: it gives null.
extension SQL {
    /// The JSON text of an object's member. `name` must hold no quote or backslash.
    package static func member(_ name: String, of object: SQL) -> SQL {
        .either(
            sqlite: "(\(sql: object) -> \(path(to: name)))",
            postgres: "CAST(CAST(\(sql: withoutNulls(object)) AS json) -> \(name) AS TEXT)")
    }

    /// What a JSON string says, without its quotes and escapes.
    package static func content(ofString json: SQL) -> SQL {
        .either(sqlite: "(\(sql: withoutNulls(json)) ->> '$')", postgres: "(CAST(\(sql: json) AS json) #>> '{}')")
    }

    /// Whether any element of a JSON array passes `test`, which is given its JSON text.
    package static func anyElement(of array: SQL, _ test: (SQL) -> SQL) -> SQL {
        .either(
            sqlite:
                "EXISTS (SELECT 1 FROM json_each(\(sql: array)) item WHERE \(sql: test("(item.json -> item.key)")))",
            postgres: """
                EXISTS (SELECT 1 FROM json_array_elements(CAST(\(sql: array) AS json)) item
                    WHERE \(sql: test("CAST(item.value AS TEXT)")))
                """)
    }

    /// Whether `text` holds `part`, in any case. Each database's own `lower` knows different letters.
    package static func text(_ text: SQL, contains part: String) -> SQL {
        var (glob, expression) = ("", "")
        for scalar in part.unicodeScalars {
            let spellings = [String(scalar), scalar.properties.lowercaseMapping, scalar.properties.uppercaseMapping]
            let cases = Set(spellings.filter { $0.unicodeScalars.count == 1 }).sorted().joined()
            let isPunctuation = scalar.isASCII && !scalar.properties.isAlphabetic && !("0"..."9").contains(scalar)
            glob += scalar == "^" || scalar == "]" ? cases : "[\(cases)]"
            expression += isPunctuation ? "\\\(cases)" : "[\(cases)]"
        }
        return .either(sqlite: "\(sql: text) GLOB \("*\(glob)*")", postgres: "\(sql: text) ~ \(expression)")
    }

    /// The number that a text spells.
    package static func number(in text: SQL) -> SQL {
        let isNumber: SQL = #"length(spelling) <= 40 AND spelling ~ '^-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?$'"#
        return .either(
            sqlite: "beckon_number(\(sql: text))",
            postgres: converting(text, "CAST(spelling AS DOUBLE PRECISION)", where: isNumber))
    }

    /// The milliseconds of a text that ``Spelling/time(_:)`` reads.
    package static func time(in text: SQL) -> SQL {
        let leapYear = "[0-9]{2}(0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00"
        let monthAndDay = "(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31"
        let clock = #"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?([Zz]|[+-](0[0-9]|1[0-5]):[0-5][0-9])?"#
        let form = "^(?!0)([0-9]{4}-(\(monthAndDay))|(\(leapYear))-02-29)([Tt ]\(clock))?$"
        return .either(
            sqlite: "beckon_time(\(sql: text))",
            postgres: converting(
                text, "FLOOR(EXTRACT(EPOCH FROM CAST(spelling AS timestamptz)) * 1000)",
                where: "length(spelling) <= 40 AND spelling ~ \(form)"))
    }

    /// What ``Spelling/version(_:)`` makes of a text.
    package static func version(in text: SQL) -> SQL {
        let parts: [SQL] = (1...Spelling.versionParts).map {
            "lpad(split_part(spelling, '.', CAST(\($0) AS INTEGER)), CAST(\(Spelling.versionDigits) AS INTEGER), '0')"
        }
        return .either(
            sqlite: "beckon_version(\(sql: text))",
            postgres: converting("substring(\(sql: text) FROM '^[0-9][0-9.]*')", .joining(parts, " || "), where: "TRUE")
        )
    }

    private static func path(to name: String) -> String { "$.\"\(name)\"" }

    /// PostgreSQL refuses JSON that holds a null character, and SQLite ends the text there.
    private static func withoutNulls(_ json: SQL) -> SQL { #"REPLACE(\#(sql: json), '\u0000', '\u0001')"# }

    /// The offset keeps PostgreSQL from working `text` out again wherever `spelling` stands.
    private static func converting(_ text: SQL, _ conversion: SQL, where isReadable: SQL) -> SQL {
        """
        (SELECT CASE WHEN \(sql: isReadable) THEN \(sql: conversion) END
            FROM (SELECT \(sql: text) AS spelling OFFSET 0) found)
        """
    }
}
