import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct ScopeTests {
    private static let routes = Route.all.filter { $0.access == .backend }

    @Test func everyBackendRouteHasARuleAndAnyOtherPathHasNone() {
        let unruled = Self.routes.filter {
            Scopes.needed(for: $0.method, $0.path.replacing("/v1/apps/{app}", with: "")) == nil
        }
        #expect(unruled.map(\.path) == [], "Add these to the table in Scopes+Routes.swift")
        #expect(Scopes.needed(for: "GET", "/something-new") == nil)
        #expect(Scopes.needed(for: "POST", "/people/{person_id}/events") == .only([.writeEvents]))
        #expect(Scopes.needed(for: "DELETE", "/people/{person_id}") == .only([.erasePeople]))
        #expect(Scopes.needed(for: "GET", "/messages/{message}/request") == .only([.readMessages, .readPeople]))
    }

    @Test func readingScopesChangeNothing() {
        let reader = Scopes.only(Set(Scope.allCases.filter { $0.rawValue.hasSuffix(":read") }))
        let allowed = Self.routes.filter { $0.method != "GET" && (try? reader.require($0.scopes)) != nil }
        #expect(allowed.allSatisfy { $0.path.hasSuffix("/segments/preview") })
    }

    @Test func aKeyReachesOnlyItsScopesAndCannotWidenItself() async throws {
        try await TestServer.withApp { _, app in
            func key(_ scopes: JSONValue, by maker: APIClient) async throws -> Reply {
                try await maker.send("POST", "/keys", ["kind": "secret", "scopes": scopes])
            }
            let poster = try await app.api.with(key: key(["events:write"], by: app.api).json.text("key"))
            for route in Self.routes {
                let path = route.path.replacing("/v1/apps/{app}", with: "").replacing(/\{\w+\}/, with: "x")
                let isOwn = path.hasPrefix("/events") || route.method == "POST" && path.hasSuffix("/events")
                #expect(try await (poster.send(route.method, path).status == 403) != isOwn, "\(route.method) \(path)")
            }
            #expect(
                try await poster.send("GET", "/people").detail == "To do this, this key needs the scope people:read.")

            let manager = try await app.api.with(
                key: key(["keys:write", "messages:write"], by: app.api).json.text("key"))
            let peek: JSONValue = ["message": ["push": ["body": "{{ email }}"]], "person_id": "p1"]
            #expect(try await manager.send("POST", "/messages/preview", peek).detail.contains("people:read"))
            let count = try await manager.send("POST", "/messages/audience", ["to": ["segment": "seg_1"]])
            #expect(count.status == 403 && count.detail.contains("people:read"))
            try await manager.call("POST", "/messages/audience", ["to": ["everyone": true]])
            #expect(try await key(.null, by: manager).status == 403)
            #expect(try await key(["messages:read", "people:read"], by: manager).detail.contains("scope people:read."))
            #expect(try await key(["messages:read"], by: manager).status == 201)
            let keys = try await manager.list("keys", at: "/keys").filter { $0["kind"] == "secret" }
            #expect(
                keys.map { $0["scopes"] } == [
                    .some(.null), ["events:write"], ["messages:write", "keys:write"], ["messages:read"],
                ])
            var revocations: [Int] = []
            for key in keys.reversed() where key["scopes"]?.array?.count != 2 {
                try await revocations.append(manager.send("DELETE", "/keys/" + key.text("id")).status)
            }
            #expect(revocations == [204, 403, 403])

            #expect(try await key([], by: app.api).detail.contains("must name a scope"))
            #expect(try await key(["send"], by: app.api).detail.contains("`scopes[0]` must be one of messages:read"))
            #expect(try await app.api.send("POST", "/keys", ["kind": "app", "scopes": ["keys:read"]]).status == 400)
        }
    }
}
