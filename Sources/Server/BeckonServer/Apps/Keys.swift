import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

enum KeyKind: String, CaseIterable, SQLConvertible, JSONRepresentable {
    /// Ships inside the app, and only lets an install register.
    case app
    /// Stays with the app's backend.
    case secret
}

extension Transaction {
    /// Of a secret key, only the fingerprint and the last characters are stored.
    func createKey(_ kind: KeyKind, named name: String?, scopes: Scopes = .unlimited, for app: Int64, at now: Timestamp)
        throws
        -> (id: String, secret: String)
    {
        let id = PublicID.random("key")
        let secret = "bk_\(kind.rawValue)_\([UInt8].random(count: 24).hex)"
        try execute(
            """
            INSERT INTO keys (public_id, app_id, kind, name, digest, hint, app_key, scopes, created_at)
            VALUES (
                \(id), \(app), \(kind), \(name), \(fingerprint(secret)), \(String(secret.suffix(4))),
                \(kind == .app ? secret : nil), \(scopes.names?.json), \(now))
            """)
        return (id, secret)
    }
}

extension Reader {
    /// The newest public key that works.
    func appKey(of app: Int64) throws -> String? {
        try value(
            """
            SELECT app_key FROM keys WHERE app_id = \(app) AND app_key IS NOT NULL AND revoked_at IS NULL
            ORDER BY id DESC LIMIT 1
            """, as: String.self)
    }
}

extension Route {
    private static let key = Schema.object([
        "id": .string, "kind": .choice(KeyKind.self), "name": .string.orNull,
        "hint": .string.saying("The key's last four characters."), "created_at": .time, "revoked_at": .time.orNull,
        "key": .string.orNull.saying("A public app key in full; null for a secret key."),
        "scopes": .array(.choice(Scope.self)).orNull.saying("Null if the key is not limited."),
    ])

    static let keys: [Route] = [
        .backend(
            "POST", "/identity-secret",
            Operation(
                "replaceIdentitySecret",
                "Makes a new identity secret. Proofs signed with the old one are refused at once.",
                reply: .json(.object(["identity_secret": .string])))
        ) { call, app in
            let secret = [UInt8].random(count: 32).hex
            let sealed = call.services.vault.seal(secret.utf8, for: App.identityPurpose(app.publicID))
            try await call.database.write { transaction in
                try transaction.execute("UPDATE apps SET sealed_identity_secret = \(sealed) WHERE id = \(app.id)")
                try transaction.audit(call, in: app, subject: nil)
            }
            return .json(.of(["identity_secret": secret]))
        },

        .backend(
            "POST", "/keys",
            Operation(
                "createKey", "Creates a key. A secret one is shown only in this reply.",
                body: .json(
                    .object([
                        "kind": .choice(KeyKind.self), "name": .string.optional,
                        "scopes": .array(.choice(Scope.self)).orNull.optional.saying("Limits a secret key."),
                    ])), status: 201,
                reply: .json(.object(["id": .string, "key": .string])))
        ) { call, app in
            let body = try await call.body()
            try body.allow(only: ["kind", "name", "scopes"])
            let kind = try body["kind"].choice(KeyKind.self)
            let name = try body["name"].optional?.string()
            let scopes = try Scopes(body["scopes"])
            guard kind == .secret || scopes == .unlimited else {
                throw FieldError("scopes", "is only for a secret key")
            }
            if kind == .secret { try call.scopes.require(scopes, to: "make such a key") }
            let key = try await call.database.write { transaction in
                let key = try transaction.createKey(kind, named: name, scopes: scopes, for: app.id, at: call.now)
                try transaction.audit(call, in: app, subject: key.id, details: body.value)
                return key
            }
            call.services.log.info("key created", ["app": app.publicID, "key": key.id, "kind": kind])
            return .json(.of(["id": key.id, "key": key.secret]), status: 201)
        },

        .backend(
            "GET", "/keys",
            Operation(
                "listKeys", "Lists the app's keys, oldest first.", parameters: Paging.parameters,
                reply: .json(Paging.schema("keys", of: key))), listKeys),

        .backend(
            "DELETE", "/keys/{key}",
            Operation("revokeKey", "Revokes a key at once. Devices that registered with an app key keep working.")
        ) { call, app in
            try await call.database.write { transaction in
                let scopes = try transaction.first(
                    """
                    SELECT scopes FROM keys
                    WHERE app_id = \(app.id) AND public_id = \(call["key"]) AND kind = \(KeyKind.secret)
                    """
                ) { try Scopes(&$0) }
                if let scopes { try call.scopes.require(scopes, to: "revoke that key") }
                let changed = try transaction.execute(
                    """
                    UPDATE keys SET revoked_at = COALESCE(revoked_at, \(call.now))
                    WHERE app_id = \(app.id) AND public_id = \(call["key"])
                    """)
                guard changed > 0 else { throw Problem.missing("key", call["key"]) }
                try transaction.audit(call, in: app, subject: call["key"])
            }
            call.services.log.info("key revoked", ["app": app.publicID, "key": call["key"]])
            return .noContent
        },
    ]
}

private func listKeys(_ call: Call, _ app: App) async throws -> Response {
    let paging = try Paging(call, start: [0])
    let rows = try await call.database.read { reader in
        try reader.all(
            """
            SELECT id, public_id, kind, name, hint, created_at, revoked_at, app_key, scopes FROM keys
            WHERE app_id = \(app.id) AND id > \(paging.after[0]) ORDER BY id LIMIT \(paging.rowsToRead)
            """
        ) { row in
            try (
                [row.next(Int64.self)],
                JSONValue.of([
                    "id": row.next(String.self), "kind": row.next(KeyKind.self), "name": row.next(String?.self),
                    "hint": row.next(String.self), "created_at": row.next(Timestamp.self),
                    "revoked_at": row.next(Timestamp?.self), "key": row.next(String?.self),
                    "scopes": Scopes(&row).names,
                ])
            )
        }
    }
    return paging.response("keys", rows)
}
