import BeckonSandbox
import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct ExperimentTests {
    private static func variants(_ weights: Int...) -> JSONValue {
        zip(["A", "B"], weights).map {
            JSONValue.of(["name": $0, "weight": $1, "message": ["push": ["body": $0.json]] as JSONValue])
        }.json
    }

    private func expect(_ interval: Interval?, _ low: Double, _ high: Double) throws {
        let interval = try #require(interval)
        #expect(abs(interval.low - low) < 5e-5 && abs(interval.high - high) < 5e-5, "\(interval)")
    }

    /// The worked examples of R. G. Newcombe, Statistics in Medicine 17 (1998), pages 857–872 and 873–890.
    @Test func intervalsMatchNewcombesExamples() throws {
        try expect(.rate(81, of: 263), 0.2553, 0.3662)
        try expect(.rate(15, of: 148), 0.0624, 0.1605)
        try expect(.rate(0, of: 20), 0, 0.1611)
        try expect(.rate(1, of: 29), 0.0061, 0.1718)
        try expect(Interval.rate(56, of: 70)?.minus(#require(.rate(48, of: 80))), 0.0524, 0.3339)
        #expect(Interval.rate(0, of: 0) == nil)
    }

    @Test func groupsHaveTheirWeightsAndDifferBetweenCampaigns() throws {
        let experiment = try Experiment(JSONField(["holdout": 20, "variants": Self.variants(3, 1)]))
        let groups = (1...4000).map { experiment.group(of: $0, inCampaign: "one") }
        for (name, share) in [("holdout", 0.2), ("A", 0.6), ("B", 0.2)] {
            #expect(abs(Double(groups.count { $0 == name }) / 4000 - share) < 0.025, "\(name)")
        }
        let heldOutTwice = zip(1..., groups).count {
            $1 == "holdout" && experiment.group(of: $0, inCampaign: "two") == $1
        }
        #expect((110...210).contains(heldOutTwice))
    }

    @Test func peopleKeepTheirGroupAndConvertWithinTheWindow() async throws {
        try await TestServer.withApp { server, app in
            try await app.importDevices(count: 120)
            try await server.passUntil(utcHour: 8)
            let campaign = try await app.startCampaign(
                when: ["every": "day", "time": "09:00", "time_zone": "UTC"],
                [
                    "message": .null, "variants": Self.variants(1, 1), "holdout": 30,
                    "conversion": ["event": "purchase", "window": 3600, "revenue": "total"],
                ])
            try await app.track("purchase", ["total": 500], by: "p1")
            try await server.pass(hours: 1.5)
            let groups = Dictionary(grouping: 1...120) { app.bodies(to: $0).first ?? "holdout" }
            let (inA, inB, heldOut) = try (#require(groups["A"]), #require(groups["B"]), #require(groups["holdout"]))

            try await app.track("purchase", ["total": 10.5], by: "p\(inA[0])")
            try await app.track("purchase", ["total": "4.5"], by: "p\(inA[0])")
            try await app.track("purchase", by: "p\(inA[1])")
            try await app.track("purchase", ["total": 7], by: "p\(heldOut[0])")
            try await server.pass(hours: 1, seconds: 1)
            try await app.track("purchase", ["total": 99], by: "p\(inB[0])")

            let onlyA = JSONValue.array([try #require(Self.variants(1, 1).array?.first)])
            #expect(try await app.edit(campaign, ["variants": onlyA]).detail.contains("must keep \"B\""))
            #expect(try await app.edit(campaign, ["variants": Self.variants(1, 0), "holdout": 0]).status == 200)
            try await server.pass(hours: 24)
            #expect(
                inB.allSatisfy { app.bodies(to: $0) == ["B", "B"] } && heldOut.allSatisfy { app.bodies(to: $0) == [] })

            let results = try await app.api.call("GET", "\(campaign)/results")
            let found = try #require(results["groups"]?.array)
            #expect(results["baseline"] == "holdout")
            #expect(found.map { $0["people"] } == [inA, inB, heldOut].map(\.count.json))
            #expect(found.map { $0["converted"]?.integer } == [2, 0, 1])
            #expect(found.map { $0["revenue"]?.double } == [15, 0, 7])
            #expect(found.map { $0["counts"]?["accepted"] } == [2 * inA.count, 2 * inB.count, 0].map(\.json))
            let difference = try #require(found[0]["difference"]?["value"]?.double)
            #expect(abs(difference - (2 / Double(inA.count) - 1 / Double(heldOut.count))) < 1e-9)
            #expect(try await app.skips(of: campaign).count { $0.hasSuffix("held_out") } == 2 * heldOut.count)
        }
    }
}
