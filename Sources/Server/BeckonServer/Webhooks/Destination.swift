import BeckonWire
import Foundation

/// A URL that a webhook can be posted to.
struct Destination: Sendable {
    static let maximumBytes = 2048

    let url: String
    /// In ASCII, and without the brackets of an IPv6 address.
    let host: String
    let isSecure: Bool

    init(_ field: JSONField) throws {
        let text = try field.string(maximumBytes: Self.maximumBytes).trimmingCharacters(in: .whitespaces)
        guard let parts = URLComponents(string: text), let scheme = parts.scheme?.lowercased(),
            scheme == "https" || scheme == "http", let host = parts.encodedHost, let url = parts.string,
            host.wholeMatch(of: /[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]/) != nil, (1...65_535).contains(parts.port ?? 80)
        else { throw field.invalid("must be an https or http URL, such as https://example.com/beckon") }
        guard parts.user == nil, parts.password == nil else {
            throw field.invalid("must not hold a name or password; the signature shows who is calling")
        }
        self.url = url
        self.host = host.lowercased().filter { $0 != "[" && $0 != "]" }
        isSecure = scheme == "https"
    }
}

/// Looks up a host's addresses, blocking the thread. It gives none for a host that cannot be found.
package typealias Resolver = @Sendable (String) -> [IPAddress]

extension IPAddress {
    /// The system's ``Resolver``.
    @Sendable static func resolving(_ host: String) -> [IPAddress] {
        var hints = addrinfo()
        // One answer for each address, not one for each kind of socket.
        hints.ai_protocol = Int32(IPPROTO_TCP)
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, nil, &hints, &list) == 0, let list else { return [] }
        defer { freeaddrinfo(list) }
        return sequence(first: list.pointee) { $0.ai_next?.pointee }.compactMap { entry in
            var text = [UInt8](repeating: 0, count: 128)
            let code = text.withUnsafeMutableBytes { buffer in
                let characters = buffer.bindMemory(to: CChar.self).baseAddress
                return getnameinfo(entry.ai_addr, entry.ai_addrlen, characters, 128, nil, 0, NI_NUMERICHOST)
            }
            // An IPv6 address may be followed by `%` and its zone.
            let address = text.prefix { $0 != 0 && $0 != UInt8(ascii: "%") }
            return code == 0 ? IPAddress(String(decoding: address, as: UTF8.self)) : nil
        }
    }
}
