import BeckonWire

/// An estimate with its 95% confidence interval.
struct Interval: Sendable, Equatable, JSONRepresentable {
    /// The normal distribution's 97.5th percentile.
    private static let z = 1.959963984540054

    let value: Double
    let low: Double
    let high: Double

    /// Wilson's score interval, which holds also for few people and for rates near 0.
    static func rate(_ successes: Int, of trials: Int) -> Interval? {
        guard trials > 0 else { return nil }
        let (count, rate) = (Double(trials), Double(successes) / Double(trials))
        let centre = 2 * count * rate + z * z
        let spread = z * (z * z + 4 * count * rate * (1 - rate)).squareRoot()
        let scale = 2 * (count + z * z)
        return Interval(
            value: rate, low: successes == 0 ? 0 : (centre - spread) / scale,
            high: successes == trials ? 1 : (centre + spread) / scale)
    }

    /// By the normal approximation, which needs some dozens of people who paid.
    static func mean(sum: Double, sumOfSquares: Double, of people: Int) -> Interval? {
        guard people > 1 else { return nil }
        let count = Double(people)
        let variance = max(0, sumOfSquares - sum * sum / count) / (count - 1)
        let spread = z * (variance / count).squareRoot()
        return Interval(value: sum / count, low: sum / count - spread, high: sum / count + spread)
    }

    /// The difference of two rates, by Newcombe's hybrid score method.
    func minus(_ other: Interval) -> Interval {
        func length(_ one: Double, _ other: Double) -> Double { (one * one + other * other).squareRoot() }
        let difference = value - other.value
        return Interval(
            value: difference, low: difference - length(value - low, other.high - other.value),
            high: difference + length(high - value, other.value - other.low))
    }

    var json: JSONValue { .of(["value": value, "low": low, "high": high]) }

    static let schema = Schema.object(["value": .number, "low": .number, "high": .number])
}
