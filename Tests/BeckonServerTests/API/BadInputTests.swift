import BeckonWire
import Testing

@Suite struct BadInputTests {
    private static let everyone = #""to": {"everyone": true}"#
    private static let hello = #""push": {"body": "Hello"}"#
    private static let button = #"{"id": "a", "label": "A"}"#

    private static let badMessages: KeyValuePairs = [
        "": "not valid JSON", "{\(everyone), }": "not valid JSON: expected a quoted name at byte 27",
        "[]": "The body must be an object", "{\(hello)}": "`to` is required", "{\(everyone)}": "`push` is required",
        #"{\#(everyone), \#(hello), "psuh": 1}"#: "`psuh` is not a known field",
        #"{"to": {"everyone": false}, \#(hello)}"#: "`to` must be one of",
        #"{"to": {"everyone": true, "people": ["p1"]}, \#(hello)}"#: "`to` must be one of",
        #"{"to": {"people": []}, \#(hello)}"#: "`to.people` must name at least one",
        #"{"to": {"people": ["p1", 7]}, \#(hello)}"#: "`to.people[1]` must be a string",
        #"{"to": {"people": ["a\u0000"]}, \#(hello)}"#: "`to.people[0]` must not hold control",
        #"{\#(everyone), \#(hello), "default_language": "English"}"#: "`default_language` must be a language tag",
    ]

    private static let badPushes: KeyValuePairs = [
        "": "`push` needs a title", #""tilte": "Hi""#: "`push.tilte` is not a known field",
        #""body": 7"#: "`push.body` must be a string", #""body": {"en": 7}"#: "`push.body.en` must be a string",
        #""body": {"English": "Hi"}"#: "not a language tag", #""body": {"de": "a", "fr": "b"}"#: "`default_language`",
        #""body": "{{ name""#: "`push.body` has a {{ that is not closed", #""body": "{{ }}""#: "without an attribute",
        #""body": "{{ name | upcase }}""#: "the filter \"upcase\"", #""body": "{{ a | default: b }}""#: "quotes",
        #""body": "{{ data.code }}""#: "`data.code`", #""badge": -1"#: "`push.badge` must be from 0",
        #""badge": "3""#: "`push.badge` must be a whole number", #""badge": 1, "priority": 10"#: "high, normal, low",
        #""body": "Hi", "silent": true"#: "`push.body` cannot be in a silent push",
        #""badge": 1, "collapse_id": "a\r\nb: c""#: "`push.collapse_id` must not hold control",
        #""body": "Hi", "buttons": [{"id": "a", "label": "A", "link": "shop://a", "foreground": false}]"#: "background",
        #""body": "Hi", "link": "/orders/7""#: "`push.link` must begin with a scheme",
        #""badge": 1, "expires_at": "tomorrow""#: "RFC 3339",
        #""badge": 1, "expires_at": "2020-01-01T00:00:00Z""#: "`push.expires_at` is in the past",
        #""badge": 1, "custom_data": {"aps": 1}"#: "`push.custom_data.aps` is a reserved key",
        #""body": "Hi", "badge": "+0""#: "`push.badge`", #""body": "Hi", "badge": "+9999999999""#: "`push.badge`",
        #""badge": "+1""#: "`push.badge` needs a title or a body",
        #""silent": true, "media": "https://example.com/a""#: "`push.media` needs a title or a body",
        #""body": "Hi", "media": "file:///a.png""#: "`push.media` must be a web address",
        #""body": "Hi", "media": {"en": "https://a", "de": ""}"#: "`push.media.de` must be a web address",
        #""body": "Hi", "buttons": []"#: "at least one button", #""body": "Hi", "buttons": [1,2,3,4,5]"#: "limit is 4",
        #""body": "Hi", "buttons": [\#(button), \#(button)]"#: "`push.buttons[1].id` is the same",
        #""body": "Hi", "buttons": [{"id": "a.b", "label": "A"}]"#: "`push.buttons[0].id` must be made of",
        #""body": "Hi", "buttons": [{"id": "a"}]"#: "`push.buttons[0].label` must be a string",
        #""body": "Hi", "buttons": [{"id": "a", "label": " "}]"#: "`push.buttons[0].label` must not be blank",
        #""body": "Hi", "buttons": [\#(button)], "category": "c""#: "`push.category` cannot go with `buttons`",
        #""sound": "default", "buttons": [\#(button)]"#: "`push.buttons` needs a title or a body",
        #""body": "Hi", "placeholder": "News""#: "`push.placeholder` needs `encrypted`",
        #""body": "Hi", "encrypted": true, "placeholder": "For {{ name }}""#: "cannot be a template",
        #""body": "Hi", "encrypted": true, "placeholder": """#: "`push.placeholder` must not be blank",
        #""body": {"en": "Hi", "de": "\#(String(repeating: "ä", count: 2100))"}"#: "in de; APNs's limit is 4096",
    ]

    @Test func aBadMessageIsRefusedByItsFieldAndNothingIsSent() async throws {
        try await TestServer.withApp { _, app in
            try await app.importDevices(count: 1)
            let cases = Self.badMessages + Self.badPushes.map { (#"{\#(Self.everyone), "push": {\#($0)}}"#, $1) }
            for (body, cause) in cases {
                let reply = try await app.api.send("POST", "/messages", bytes: Array(body.utf8))
                #expect(reply.status == 400 && reply.detail.contains(cause), "\(body.prefix(120)): \(reply.text)")
            }
            #expect(try await app.api.list("messages", at: "/messages") == [])
        }
    }

    @Test func limitsAreNamed() async throws {
        try await TestServer.withApp { _, app in
            let large = try await app.api.send("POST", "/messages", bytes: [UInt8](repeating: 0x20, count: 3 << 20))
            #expect(large.status == 413 && large.detail.contains("1048576"))

            let crowd: JSONValue = ["to": ["people": (0...10_000).map(String.init).json], "push": ["body": "Hi"]]
            #expect(try await app.api.send("POST", "/messages", crowd).detail.contains("the limit is 10000"))

            let many = JSONValue.object(Dictionary(uniqueKeysWithValues: (0...200).map { ("a\($0)", 1) }))
            #expect(
                try await app.api.send("PATCH", "/people/ana", ["attributes": many]).detail.contains("limit is 200"))
            #expect(try await app.api.send("GET", "/people/ana").status == 404)
        }
    }

    @Test func badSettingsChangeNothing() async throws {
        try await TestServer.withApp { server, app in
            let before = try await [app.api.call("GET", ""), app.api.call("GET", "/apns")]
            let administrator = app.api.with(key: TestStorage.administratorKey)
            let key = app.sandbox.keyP8.json
            let cases: [(method: String, path: String, body: JSONValue, field: String)] = [
                ("PATCH", "", ["name": "New", "bundle_id": "a b\n"], "bundle_id"),
                ("PATCH", "", ["verify_identity": "no"], "verify_identity"),
                ("POST", "/keys", ["kind": "root"], "kind"),
                ("PUT", "/apns", ["key_p8": "no", "key_id": "ABCDE12345", "team_id": "ABCDE12345"], "key_p8"),
                ("PUT", "/apns", ["key_p8": key, "key_id": "short", "team_id": "ABCDE12345"], "key_id"),
                ("PUT", "/apns", ["key_p8": key, "key_id": "ABCDE12345"], "team_id"),
                ("PUT", "/apns", ["certificate_p12": "AAAA"], "certificate_p12"),
            ]
            for (method, path, body, field) in cases {
                let reply = try await administrator.send(method, path, body)
                #expect(reply.status == 400 && reply.detail.contains("`\(field)`"), "\(reply.text)")
            }
            #expect(try await [app.api.call("GET", ""), app.api.call("GET", "/apns")] == before)
            #expect(try await server.administrator.send("POST", "/v1/apps", ["name": "No bundle"]).status == 400)
            #expect(try await server.administrator.list("apps", at: "/v1/apps").count == 1)
        }
    }

    @Test func badPathsAndQueriesAreExplained() async throws {
        try await TestServer.withApp { _, app in
            let statuses: KeyValuePairs = [
                "/messages/msg_0": 404, "/devices/dev_99999999999999999999": 404, "/people/%00": 404, "/nothing": 404,
                "/people/%FF/events": 404, "/people/x'%20OR%20''='/events": 404, "/messages?limit=0": 400,
                "/messages?cursor=x": 400, "/keys/key_0": 405,
            ]
            for (path, status) in statuses {
                let reply = try await app.api.send("GET", path)
                #expect(reply.status == status && !reply.detail.isEmpty, "\(path): \(reply.text)")
            }
        }
    }
}
