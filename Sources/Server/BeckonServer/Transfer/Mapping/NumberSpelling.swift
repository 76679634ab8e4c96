import BeckonWire

/// A number, as it is written in any country: `1,234.5`, `1.234,5`, `1 234,5` or `1'234.5`.
struct NumberSpelling {
    private let text: String

    init(_ spelt: String) {
        text = spelt.filter { !$0.isWhitespace && $0 != "'" && $0 != "’" }.replacing("−", with: "-")
    }

    /// Without the groups, and with a point; `nil` if it cannot be a number that has this decimal mark.
    func canonical(_ mark: ImportOptions.DecimalMark) -> String? {
        let (decimal, grouping): (Character, Character) = mark == .point ? (".", ",") : (",", ".")
        let parts = text.split(separator: decimal, omittingEmptySubsequences: false)
        let groups = parts[0].drop { $0 == "-" || $0 == "+" }.split(
            separator: grouping, omittingEmptySubsequences: false)
        // India groups by two, but for the last three digits.
        let isGrouped =
            (1...3).contains(groups[0].count) && groups[0].first != "0" && groups.last?.count == 3
            && groups.dropFirst().allSatisfy { (2...3).contains($0.count) }
        guard groups.count == 1 || isGrouped else { return nil }
        let plain = ([parts[0].filter { $0 != grouping }] + parts.dropFirst().map(String.init)).joined(separator: ".")
        return Double(plain) == nil ? nil : plain
    }

    /// The only decimal mark that it can have.
    var mark: ImportOptions.DecimalMark? {
        let possible = ImportOptions.DecimalMark.allCases.filter { canonical($0) != nil }
        return possible.count == 1 ? possible[0] : nil
    }
}
