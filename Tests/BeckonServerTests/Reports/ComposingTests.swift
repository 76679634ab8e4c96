import BeckonWire
import Foundation
import Testing

@testable import BeckonServer

@Suite struct ComposingTests {
    private static let png: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 13, 10, 26, 10, 0, 0, 0, 13, 0x49, 0x48, 0x44, 0x52, 0]

    @Test func settingsMergeAndABadChangeChangesNothing() async throws {
        try await TestServer.withApp { server, app in
            let defaults = try await app.api.call("GET", "/settings")
            #expect(defaults["approval_above"] == .null && defaults["sdk"] == SDKSettings().json)
            try await app.api.call("PATCH", "/settings", ["approval_above": 500, "sdk": ["inbox": false]])
            let merged = try await app.api.call("PATCH", "/settings", ["sdk": ["upload_delay": 60]])
            #expect(
                merged["approval_above"] == 500 && merged["sdk"]?["inbox"] == false
                    && merged["sdk"]?["upload_delay"] == 60)

            let refusal = try await app.api.send(
                "PATCH", "/settings", ["approval_above": 1, "sdk": ["upload_delay": 0]])
            #expect(refusal.status == 400 && refusal.detail.contains("`sdk.upload_delay`"))
            #expect(try await app.api.call("GET", "/settings") == merged)
            #expect(try await app.api.call("PATCH", "/settings", ["approval_above": .null])["approval_above"] == .null)
            #expect(try await server.createApp().api.call("GET", "/settings") == defaults)
        }
    }

    @Test func aDraftKeepsAnythingAndRefusesASaveOverAnother() async throws {
        try await TestServer.withApp { server, app in
            let unfinished: JSONValue = ["push": ["title": "{{ oops \u{0}"], "unknown": [1]]
            let first = try await app.api.call("POST", "/drafts", ["name": "", "message": unfinished])
            try await app.api.call("POST", "/drafts", ["name": "Second", "message": [:]])
            let path = try "/drafts/\(first.text("id"))"
            #expect(try await app.api.call("GET", path)["message"] == unfinished)

            let save: JSONValue = ["name": "Sale", "message": [:], "revision": 1]
            #expect(try await app.api.call("PUT", path, save)["revision"] == 2)
            let late = try await app.api.send("PUT", path, ["name": "Late", "message": [:], "revision": 1])
            #expect(late.status == 409 && late.detail.contains("revision 2"))
            #expect(try await app.api.list("drafts", at: "/drafts", limit: 1).map { $0["name"] } == ["Sale", "Second"])

            let other = try await server.createApp()
            #expect(try await other.api.send("PUT", path, ["message": [:], "revision": 2]).status == 404)
            #expect(try await other.api.send("DELETE", path).status == 404)
            try await app.api.call("DELETE", path)
            #expect(try await app.api.send("GET", path).status == 404)
        }
    }

    @Test func anImageIsServedAsWhatItIsUntilItIsDeleted() async throws {
        try await TestServer.withApp { server, app in
            let anyone = server.administrator.with(key: nil)
            let files = [
                "image/png": Self.png + [UInt8].random(count: 600_000), "image/jpeg": [0xFF, 0xD8, 0xFF, 0xE0],
                "image/gif": Array("GIF89a<script>".utf8),
            ]
            for (type, bytes) in files {
                let image = try await app.api.send(
                    "POST", "/media", bytes: bytes, headers: ["Content-Type": "text/html"]
                ).json
                #expect(image["content_type"] == type.json && image["bytes"] == bytes.count.json)
                let path = try String(image.text("url").trimmingPrefix(server.url.absoluteString))
                let served = try await anyone.send("GET", path)
                #expect(served.bytes == bytes && served.headers["content-type"] == type)
                #expect(served.headers["x-content-type-options"] == "nosniff")
                #expect(served.headers["cache-control"] == "public, max-age=31536000, immutable")
                #expect(try await anyone.send("GET", "/media/\(image.text("id")).html").status == 404)
            }
            let images = try await app.api.list("media", at: "/media", limit: 2)
            try #require(images.count == 3)
            let path = try "/media/\(images[0].text("id"))"
            #expect(try await server.createApp().api.send("DELETE", path).status == 404)
            try await app.api.call("DELETE", path)
            let gone = try String(images[0].text("url").trimmingPrefix(server.url.absoluteString))
            #expect(try await anyone.send("GET", gone).status == 404)
        }
    }

    @Test func aUsersChangesAndExportsAreAuditedAndTheirDraftsSigned() async throws {
        try await TestServer.withApp { server, app in
            let owner = try await server.addUser(.owner, to: app, name: "Olga").api(app)
            let draft = try await owner.call("POST", "/drafts", ["message": [:]])
            #expect(draft["updated_by"] == "Olga")
            try await owner.call("DELETE", "/drafts/\(draft.text("id"))")
            try await owner.call("PATCH", "/settings", ["approval_above": 5])
            try await owner.call("PATCH", "/people/ana", ["attributes": ["size": 4]])
            _ = try await owner.send("POST", "/media", bytes: Self.png)
            _ = try await owner.send("POST", "/devices/import", bytes: Array("token\n".utf8))
            try await owner.call("GET", "/devices/export")
            #expect(
                try await owner.list("entries", at: "/audit").prefix(6).map { $0["action"] } == [
                    "exportDevices", "importDevices", "uploadImage", "updatePerson", "updateSettings", "deleteDraft",
                ])
        }
    }

    @Test func otherFilesAndLargeOnesAreRefused() async throws {
        try await TestServer.withApp { _, app in
            for text in ["<svg xmlns='http://www.w3.org/2000/svg'/>", "<html>", ""] {
                let reply = try await app.api.send(
                    "POST", "/media", bytes: Array(text.utf8), headers: ["Content-Type": "image/png"])
                #expect(reply.status == 400 && reply.detail.contains("PNG, JPEG or GIF"))
            }
            let large = try await app.api.send(
                "POST", "/media", bytes: Self.png + [UInt8](repeating: 0, count: 10_000_000))
            #expect(large.status == 413)
            #expect(try await app.api.list("media", at: "/media") == [])
        }
    }
}
