import BeckonTestSupport
import BeckonWire
import Testing

@testable import BeckonServer

@Suite(.enabled(if: TestStorage.postgres != nil)) struct SharedWebhookTests {
    @Test func serversShareTheQueueAndTakeOverFromOneThatHangs() async throws {
        try await TestReceiver.with { receiver in
            try await TestStorage.with { storage in
                try await TestServer.run(on: storage, configure: { $0.reachTestReceivers() }) { first in
                    let app = try await first.createApp(verifyIdentity: false)
                    let webhook = try await TestWebhook(of: app, to: receiver)
                    receiver.hold(true)
                    try await TestDevice(0, of: app).track("held", sequence: 1, at: first.clock.now)
                    try await eventually("the first server is waiting") { receiver.posts.count == 1 }

                    try await TestServer.run(on: storage, clock: first.clock, configure: { $0.reachTestReceivers() }) {
                        _ in
                        first.clock.advance(seconds: 120)
                        try await eventually("the second has taken over") {
                            first.clock.advance(seconds: 1)
                            return receiver.posts.count == 2
                        }
                        receiver.hold(false)
                        #expect(receiver.posts[0].id == receiver.posts[1].id)
                        try await burst(on: app, at: first.clock.now)
                        try await webhook.waitUntilIdle()
                    }
                    let steps = receiver.items(of: "event.recorded").filter { $0["name"] == "step" }
                    #expect(steps.count == 60 && Set(steps).count == 60)
                }
            }
        }
    }

    private func burst(on app: TestApp, at time: Timestamp) async throws {
        try await withThrowingTaskGroup { group in
            for number in 1...6 {
                group.addTask {
                    let device = try await TestDevice(number, of: app)
                    for step in Int64(1)...10 {
                        try await device.track("step", ["n": step.json], sequence: step, at: time)
                    }
                }
            }
            try await group.waitForAll()
        }
    }
}
