import BeckonSandbox
import BeckonTesting
import BeckonWire
import Foundation
import Testing

@Suite struct ImportTests {
    private static let (first, second) = (TestApp.token(1), TestApp.token(2))
    private static let plain = """
        token,person_id,language,time_zone,environment,First Name
        \(first),ana,pt-BR,America/Sao_Paulo,production,Zoë
        \(second),ben,en,Europe/London,sandbox,"O'Neil, ""B"" Jr"

        """

    private static func spellings() throws -> KeyValuePairs<String, Data> {
        func encoded(_ text: String, _ encoding: String.Encoding = .utf8) throws -> Data {
            try #require(text.data(using: encoding))
        }
        func separated(by separator: String) -> String { plain.replacing(/,(?! )/, with: separator) }
        return try [
            "plain": encoded(plain), "no last line break": encoded(String(plain.dropLast())),
            "Excel's UTF-8": encoded("\u{FEFF}" + plain.replacing("\n", with: "\r\n")),
            "Windows-1252": encoded(separated(by: ";"), .windowsCP1252),
            "UTF-16": encoded("\u{FEFF}" + separated(by: "\t"), .utf16LittleEndian),
            "old Mac": encoded(plain.replacing("\n", with: "\r")), "padded": encoded(separated(by: " , ")),
            "title and blank rows": encoded("Devices of the shop\n,,\n\n" + plain + ",,,,,\n\n"),
            "other headers": encoded(
                plain.replacing("token,person_id", with: "TOKEN,Person ID").replacing("First Name", with: "firstName")),
            "other values": encoded(
                plain.replacing(first, with: "<\(first.prefix(8)) \(first.dropFirst(8).uppercased())>")
                    .replacing("pt-BR", with: "pt_br").replacing("sandbox", with: "Development")),
        ]
    }

    @Test func aFileMeansTheSameHoweverItWasSaved() async throws {
        try await TestServer.withApp { server, _ in
            for (name, file) in try Self.spellings() {
                let app = try await server.createApp(withCredentials: false)
                let reply = try await app.api.send("POST", "/devices/import", bytes: Array(file))
                #expect(reply.json == ["imported": 2, "skipped": 0, "errors": []], "\(name)")
                #expect(
                    try await app.export() == [
                        "token,person_id,language,time_zone,environment,status,first_name",
                        "\(Self.first),ana,pt-BR,America/Sao_Paulo,production,active,Zoë",
                        "\(Self.second),ben,en,Europe/London,sandbox,active,\"O'Neil, \"\"B\"\" Jr\"",
                    ], "\(name)")
            }
        }
    }

    @Test func aBadRowIsReportedByLineAndCostsNoOther() async throws {
        try await TestServer.withApp { _, app in
            let report = try await app.importDevices(
                """
                token,language,time_zone,note
                \(TestApp.token(1)),en,UTC,"two
                lines"
                not-a-token,,,
                \(TestApp.token(2)),Klingon!,,
                \(TestApp.token(3)),,Mars/Olympus,
                \(TestApp.token(1)),de,,
                \(TestApp.token(4)),,,a,b
                \(TestApp.token(5)),,,"open
                \(TestApp.token(6))
                """)
            #expect(report["imported"] == 2 && report["skipped"] == 6)
            let errors = report["errors"]?.array ?? []
            #expect(errors.map { $0["line"] } == [4, 5, 6, 7, 8, 9])
            for (error, cause) in zip(
                errors, ["APNs token", "language", "time zone", "earlier line", "column 5", "quote"])
            {
                #expect(try error.text("reason").contains(cause))
            }
        }
    }

    @Test func devicesMayFollowAnyNumberOfPeopleInJSON() async throws {
        try await TestServer.withApp { _, app in
            let people = (1...1100).map { #"{"person_id":"p\#($0)","status":"gold"}\#n"# }.joined()
            let device = #"{"push_token":"\#(Self.first)","status":"unsubscribed"}"#
            let report = try await app.importDevices("Exported today\n" + people + device)
            #expect(report["imported"] == 1101)
            #expect(try await app.statuses() == [Self.first: "unsubscribed"])
            #expect(try await app.api.call("GET", "/people/p1100")["attributes"] == ["status": "gold"])
        }
    }

    @Test func aFileThatCannotBeReadIsRefusedWithTheCure() async throws {
        try await TestServer.withApp { _, app in
            let files: KeyValuePairs<[UInt8], String> = [
                []: "empty", Array("id,name\n1,Ana\n".utf8): "`token` column",
                [0x50, 0x4B, 3, 4, 0]: "save the sheet as CSV",
                [0x1F, 0x8B, 8, 0]: "gzip", Array("token,Name,name\n".utf8): "same name",
                Array("person_id,APNS\nana,\(Self.first)\n".utf8): "map that to token",
                Array("token,topics.news\n".utf8): "no topic",
            ]
            for (file, cure) in files {
                let reply = try await app.api.send("POST", "/devices/import", bytes: file)
                #expect(reply.status == 400 && reply.detail.contains(cure), "\(reply.text)")
            }
        }
    }

    @Test func anImportRevivesNoTokenAndOverridesNoSDK() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices("token,status\n\(TestApp.token(1)),unsubscribed\n\(TestApp.token(2)),active\n")
            app.sandbox.inject { _ in .refuse(status: 410, reason: "Unregistered", timestamp: server.clock.now) }
            try await app.send()
            let phones = try (3...5).map { number in try app.phone { $0.token = TestApp.token(number) } }
            for phone in phones { try await phone.logIn("ana") }
            try await phones[1].beckon.unregisterFromPush()
            try await phones[2].beckon.unregister()

            try await app.importDevices(
                "token,person_id,status\n" + (1...5).map { "\(TestApp.token($0)),ben,active\n" }.joined())
            let devices = try await app.devices().map { try "\($0.text("person_id")) \($0.text("status"))" }
            #expect(
                devices.sorted() == ["ana active", "ana unsubscribed", "ben token_unregistered", "ben unsubscribed"])
        }
    }

    @Test func theSDKTakesOverAnImportedTokenAndKeepsItsOptOut() async throws {
        try await TestServer.withApp { _, app in
            try await app.importDevices("token,person_id,status\n\(Self.first),ana,unsubscribed\n")
            let phone = try app.phone { $0.token = Self.first }
            try await phone.logIn("ana")
            #expect(try await app.outcomes(of: app.send()) == ["ana": "skipped unsubscribed"])
            try await phone.beckon.registerForPush()
            #expect(try await app.send().counts == ["targeted": 1, "accepted": 1])
        }
    }

    @Test func anExportKeepsFormulasAsTextAndImportsAsItWas() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 1_200)
            let attributes: JSONValue = [
                "sum": "=1+1", "phone_number": "+4670123", "quoted": "'=x", "lines": "a\nb;c", "token": "t",
                "camelCase": "c",
            ]
            try await app.api.call("PATCH", "/people/p1200", ["attributes": attributes])
            let file = try await app.export()
            #expect(file.count == 1_201 && file[1_200].contains(",'=1+1,"))

            let copy = try await server.createApp()
            #expect(try await copy.importDevices(file.joined(separator: "\r\n"))["imported"] == 1_200)
            #expect(try await copy.api.call("GET", "/people/p1200")["attributes"] == attributes)
            #expect(try await copy.export() == file)
        }
    }

    @Test func importsThatOverlapLeaveOneDeviceForEachToken() async throws {
        try await TestServer.withApp { _, app in
            async let other: Void = app.importDevices(count: 2_100)
            try await app.importDevices(count: 2_100)
            try await other
            #expect(try await app.export().count == 2_101)
        }
    }
}

extension TestApp {
    func importFile(_ bytes: [UInt8], _ query: String = "") async throws -> JSONValue {
        let reply = try await api.send("POST", "/devices/import?" + query, bytes: bytes)
        try #require(reply.status == 200, "\(reply.text)")
        return reply.json
    }

    func export() async throws -> [String] {
        try await api.send("GET", "/devices/export").text.split(separator: "\r\n").map(String.init)
    }
}
