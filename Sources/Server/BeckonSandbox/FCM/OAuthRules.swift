import BeckonOpenSSL
import BeckonWire
import Foundation

/// A service account, and Google's rules for the access tokens that it may have.
struct OAuthRules {
    // In seconds.
    private static let life: Int64 = 3600
    private static let clockTolerance: Int64 = 300
    private static let scopes: Set<Substring> = [
        "https://www.googleapis.com/auth/firebase.messaging", "https://www.googleapis.com/auth/cloud-platform",
    ]

    /// Making one takes far longer than a test, so all accounts share it.
    private static let sharedKey = RSAKey.generate()

    let email: String
    let key = Self.sharedKey
    let keyID = [UInt8].random(count: 20).hex
    /// When each `authorization` header stops being accepted.
    private var expiries: [String: Int64] = [:]

    init(email: String) { self.email = email }

    mutating func revokeAll() { expiries = [:] }

    func check(authorization: String?, now: Timestamp) throws(GoogleError) {
        guard let expiry = expiries[authorization ?? ""], now.seconds < expiry else {
            throw GoogleError(401, nil, "The request has no valid OAuth 2 access token.")
        }
    }

    /// The answer to a request for an access token.
    mutating func grant(form body: [UInt8], contentType: String?, now: Timestamp) throws(GoogleError) -> JSONValue {
        var form: [Substring: String] = [:]
        for pair in String(decoding: body, as: UTF8.self).split(separator: "&") {
            let parts = pair.split(separator: "=", maxSplits: 1)
            if parts.count == 2 { form[parts[0]] = parts[1].removingPercentEncoding }
        }
        guard contentType?.hasPrefix("application/x-www-form-urlencoded") == true,
            form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        else { throw GoogleError(400, "unsupported_grant_type", "The form must ask for the jwt-bearer grant.") }
        try check(claims: verify(form["assertion"] ?? ""), now: now.seconds)

        let token = "ya29.\([UInt8].random(count: 96).base64URL)"
        expiries = expiries.filter { now.seconds < $0.value }
        expiries["Bearer \(token)"] = now.seconds + Self.life
        return .of(["access_token": token, "expires_in": Self.life - 1, "token_type": "Bearer"])
    }

    private func verify(_ assertion: String) throws(GoogleError) -> JSONValue {
        let parts = assertion.split(separator: ".", omittingEmptySubsequences: false)
        let decoded = parts.compactMap { part in [UInt8](base64URL: part).flatMap { $0.base64URL == part ? $0 : nil } }
        guard parts.count == 3, decoded.count == 3, let header = try? JSONValue(parsing: decoded[0]),
            let claims = try? JSONValue(parsing: decoded[1]), header["alg"] == "RS256"
        else { throw GoogleError(400, "invalid_request", "The assertion is not an RS256 JWT.") }
        guard claims["iss"]?.string == email else { throw GoogleError(400, "invalid_grant", "No such account.") }
        guard header["kid"]?.string ?? keyID == keyID,
            key.isValid(signature: decoded[2], for: Array("\(parts[0]).\(parts[1])".utf8))
        else { throw GoogleError(400, "invalid_grant", "The signature is not the account's.") }
        return claims
    }

    private func check(claims: JSONValue, now: Int64) throws(GoogleError) {
        guard claims["aud"] == "https://oauth2.googleapis.com/token" else {
            throw GoogleError(400, "invalid_grant", "The audience is not Google's token endpoint.")
        }
        guard let issued = claims["iat"]?.integer, let expiry = claims["exp"]?.integer,
            issued <= now + Self.clockTolerance, now < expiry, expiry <= issued + Self.life
        else { throw GoogleError(400, "invalid_grant", "The assertion must be current, and last at most an hour.") }
        guard !Self.scopes.isDisjoint(with: claims["scope"]?.string?.split(separator: " ") ?? []) else {
            throw GoogleError(400, "invalid_scope", "The scope does not cover messaging.")
        }
    }
}
