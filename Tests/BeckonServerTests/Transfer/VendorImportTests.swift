import BeckonWire
import CBeckonZlib
import Testing

@Suite struct VendorImportTests {
    private static let firebase = "dQw4w9WgXcQ:APA91b" + String(repeating: "H", count: 130)

    private func token(_ number: Int) -> String { TestApp.token(number) }

    @Test func oneSignalsGzippedCSVIsRecognised() async throws {
        try await TestServer.withApp { _, app in
            let text = """
                id,identifier,session_count,language,timezone,game_version,device_type,tags,last_active,invalid_identifier,external_user_id,notification_types,timezone_id
                a,\(token(1)),3,de,3600,2.1,0,"{""plan"":""pro"",""First Name"":""Ana""}",1774447500,f,007,1,Europe/Berlin
                b,\(token(2)),1,xx-!,"19,800",,0.0,{},,t,ben,,
                c,\(token(3)),1,en,0,,0,,,f,,-2,
                d,\(Self.firebase),1,en,0,,1,,,f,dan,1,
                e,eve@example.com,1,en,0,,11,,,f,eve,1,

                """
            // As when two downloads are joined together.
            let file = try gzip(String(text.prefix(200))) + gzip(String(text.dropFirst(200)))
            let preview = try await app.importFile(file, "dry_run")
            #expect(preview["source"] == "onesignal" && preview["other_platforms"] == ["android": 1, "email": 1])
            #expect(preview["warnings"]?.array?.map { $0["line"] } == [3])
            #expect(try await app.importFile(file) == ["imported": 3, "skipped": 2, "errors": []])
            #expect(
                try await app.export() == [
                    "token,person_id,language,time_zone,environment,status,first_name,last_active,plan",
                    "\(token(1)),007,de,Europe/Berlin,production,active,Ana,2026-03-25T14:05:00Z,pro",
                    "\(token(2)),ben,,GMT+0530,production,unsubscribed,,,",
                    "\(token(3)),,en,UTC,production,unsubscribed,,,",
                ])
            #expect(try await app.devices().first?["facts"] == ["app_version": "2.1"])
            let cut = try await app.api.send("POST", "/devices/import", bytes: file.dropLast(9))
            #expect(cut.status == 400 && cut.detail.contains("cut short"))
        }
    }

    @Test func airshipsPagesAndBrazesUsersAreRecognised() async throws {
        try await TestServer.withApp { server, app in
            let pages = """
                {"ok":true,"channels":[
                  {"channel_id":"a","device_type":"ios","push_address":"\(token(1).uppercased())","opt_in":true,"installed":true,
                   "named_user_id":"ana","tags":["vip"],"tag_groups":{"crm":["gold"],"timezone":["Asia/Tokyo"],"ua_opt_in":["true"]},
                   "last_registration":"2026-03-25T14:05:00"},
                  {"channel_id":"b","device_type":"android","push_address":"\(Self.firebase)","opt_in":true,"installed":true}
                ],"next_page":"https://example.com/next"}
                {"channels":[{"channel_id":"c","device_type":"ios","push_address":"\(token(2))","opt_in":false,"installed":true},
                {"channel_id":"d","device_type":"ios","push_address":"\(token(3))","opt_in":true,"installed":false},
                {"channel_id":"e","device_type":"ios","push_address":null,"opt_in":false,"installed":true}]}
                """
            #expect(
                try await app.importDevices(pages) == [
                    "imported": 3, "skipped": 2, "errors": [["line": 9, "reason": "The token is empty."]],
                ])
            #expect(
                try await app.export() == [
                    "token,person_id,language,time_zone,environment,status,tags,last_registration",
                    #"\#(token(1)),ana,,Asia/Tokyo,production,active,"[""crm:gold"",""vip""]",2026-03-25T14:05:00Z"#,
                    "\(token(2)),,,,production,unsubscribed,,", "\(token(3)),,,,production,token_unregistered,,",
                ])

            let other = try await server.createApp(withCredentials: false)
            let users = """
                {"external_id":"ana","braze_id":"1","time_zone":"Eastern Time (US & Canada)","phone":"0046701","push_subscribe":"opted_in",\
                "custom_attributes":{"points":12,"isGold":true},"custom_events":[{"name":"x"}],"push_tokens":[\
                {"app":"Shop","platform":"iOS","token":"\(token(1))"},{"app":"Shop","platform":"Android","token":"x"},\
                {"app":"Shop","platform":"iOS","token":"\(token(2))","notifications_enabled":false}]}
                {"external_id":42,"braze_id":"2","push_subscribe":"unsubscribed","push_tokens":[{"platform":"iOS","token":"\(token(3))"}]}
                {"external_id":"cy","braze_id":"3","first_name":"Cy"}
                {"attributes":[{"push_token_import":true,"push_tokens":[{"app_id":"a","token":"\(Self.firebase)"}]}]}
                """
            #expect(try await other.importDevices(users) == ["imported": 5, "skipped": 1, "errors": []])
            let devices = try await other.devices()
            #expect(devices.map { $0["status"] } == ["active", "permission_denied", "unsubscribed", "active"])
            #expect(devices.map { $0["person_id"] } == ["ana", "ana", "42", .null])
            #expect(
                devices.first?["time_zone"] == "America/New_York" && devices.last?["fcm_token"] == Self.firebase.json)
            #expect(
                try await other.api.call("GET", "/people/ana")["attributes"] == [
                    "points": 12, "isGold": true, "phone_number": "0046701",
                ])
            #expect(try await other.api.call("GET", "/people/cy")["attributes"] == ["first_name": "Cy"])
        }
    }

    private func gzip(_ text: String) throws -> [UInt8] {
        var (input, stream) = (Array(text.utf8), z_stream())
        var output = [UInt8](repeating: 0, count: input.count + 100)
        let status = input.withUnsafeMutableBufferPointer { input in
            output.withUnsafeMutableBufferPointer { output in
                deflateInit2_(&stream, 6, Z_DEFLATED, 31, 8, 0, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
                defer { deflateEnd(&stream) }
                (stream.next_in, stream.avail_in) = (input.baseAddress, uInt(input.count))
                (stream.next_out, stream.avail_out) = (output.baseAddress, uInt(output.count))
                return deflate(&stream, Z_FINISH)
            }
        }
        try #require(status == Z_STREAM_END)
        return output.dropLast(Int(stream.avail_out))
    }
}
