import BeckonWire
import Foundation

/// What docs/segments.md says that a rule means, worked out for one person at a time and with none of the server's code.
extension Population.Member {
    func meets(_ rule: JSONValue) -> Bool {
        if let rules = rule["all"]?.array { return rules.allSatisfy(meets) }
        if let rules = rule["any"]?.array { return rules.contains(where: meets) }
        if let rule = rule["not"] { return !meets(rule) }
        if let tag = rule["tag"]?.string { return tags.contains(tag) }
        if let topic = rule["topic"]?.string { return choices[topic] ?? (Population.isMarketing[topic] == false) }
        if let name = rule["attribute"]?.string { return Check(rule, readsText: true).holds(for: attributes[name]) }
        if let name = rule["person"]?.string { return Check(rule).holds(for: facts[name]) }
        if let name = rule["device"]?.string { return phones.contains { Check(rule).holds(for: $0.facts[name]) } }
        let count = events.count { event in
            let age = Population.now.seconds(since: event.at)
            return event.name == rule["event"]?.string && age <= rule["within"]?.double ?? .infinity
                && rule["since"].flatMap(instant).map { event.at.milliseconds >= $0 } != false
                && rule["until"].flatMap(instant).map { event.at.milliseconds < $0 } != false
                && (rule["where"]?.array ?? []).allSatisfy {
                    Check($0).holds(for: event.properties[$0["property"]?.string ?? ""])
                }
        }
        let most = rule["at_most"]?.integer
        return Int64(count) >= rule["at_least"]?.integer ?? (most == nil ? 1 : 0) && Int64(count) <= most ?? .max
    }
}

private let day: Int64 = 86_400_000

private func instant(_ value: JSONValue) -> Int64? {
    ["", "Z", "T00:00:00Z"].lazy.compactMap { Timestamp(rfc3339: (value.string ?? "") + $0) }.first?.milliseconds
}

private struct Check {
    let rule: JSONValue
    let readsText: Bool

    init(_ rule: JSONValue, readsText: Bool = false) { (self.rule, self.readsText) = (rule, readsText) }

    func holds(for found: JSONValue?) -> Bool {
        let (kind, value) = (rule["is"]?.string, rule["value"] ?? .null)
        guard let found, found != .null else { return kind == "not_set" || kind == "not_equal" }
        switch kind {
        case "set", "not_set": return kind == "set"
        case "equal", "not_equal":
            return (period(value) != nil ? order(found, value) == 0 : isSame(found, value)) == (kind == "equal")
        case "one_of": return (value.array ?? []).contains { isSame(found, $0) }
        case "contains":
            if let elements = found.array { return elements.contains { isSame($0, value) } }
            guard let text = found.string, let part = value.string else { return false }
            return Array(text.lowercased().utf8).firstRange(of: Array(part.lowercased().utf8)) != nil
        case "greater": return order(found, value) == 1
        case "less": return order(found, value) == -1
        case "greater_or_equal": return [0, 1].contains(order(found, value))
        default: return [-1, 0].contains(order(found, value))
        }
    }

    private func isSame(_ found: JSONValue, _ value: JSONValue) -> Bool {
        if rule["device"] == "language" {
            let parts = [found, value].map { ($0.string ?? "").lowercased().split { $0 == "-" || $0 == "_" } }
            return parts[0].starts(with: parts[1])
        }
        if rule["device"] == "app_version" { return order(found, value) == 0 }
        if case .integer(let whole) = value, whole >= 1 << 53 {
            return found == value || readsText && found.string == String(whole)
        }
        if value.double != nil { return order(found, value) == 0 }
        return found == value || readsText && value.bool != nil && found.string == value.description
    }

    /// -1, 0 or 1; `nil` if the two cannot be compared.
    private func order(_ found: JSONValue, _ value: JSONValue) -> Int? {
        if rule["device"] == "app_version" {
            guard let left = version(found), let right = version(value) else { return nil }
            return left == right ? 0 : left.lexicographicallyPrecedes(right) ? -1 : 1
        }
        if let period = period(value) {
            return instant(found).map { period.contains($0) ? 0 : $0 < period.lowerBound ? -1 : 1 }
        }
        let spelled = readsText ? found.string.flatMap(Double.init) : nil
        guard let left = found.double ?? spelled, left.isFinite, let right = value.double else { return nil }
        return left == right ? 0 : left < right ? -1 : 1
    }

    private func period(_ value: JSONValue) -> Range<Int64>? {
        let now = Population.now.milliseconds
        if let days = value["days_from_now"]?.integer { return (now / day + days) * day..<(now / day + days + 1) * day }
        let start = value["hours_from_now"]?.integer.map { now + $0 * 3_600_000 } ?? instant(value)
        return start.map { $0..<$0 + (value.string?.count == 10 ? day : 1) }
    }

    private func version(_ value: JSONValue) -> [Int]? {
        let numbers = (value.string ?? "").prefix { $0 != "-" }.split(separator: ".").compactMap { Int($0) }
        return numbers.isEmpty ? nil : Array((numbers + [0, 0, 0]).prefix(4))
    }
}
