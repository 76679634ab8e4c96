import BeckonWire
import Foundation

extension Topics {
    /// Draws the topics on `surface` for as long as the result is kept, and gives it the page's events to act on.
    ///
    /// - Parameters:
    ///   - surface: The view's own, which the result holds.
    ///   - theme: Passed to the page as it is.
    ///   - strings: Words to use in place of the page's own.
    ///   - openSettings: Shows the app's page in iOS's settings. It is called on any thread.
    package func present(
        on surface: any WebSurface, theme: JSONValue = [:], strings: [String: String] = [:],
        openSettings: @escaping @Sendable () -> Void
    ) -> any SurfaceDelegate {
        PreferencesPresenter(topics: self, surface: surface, theme: theme, strings: strings, openSettings: openSettings)
    }
}

/// Stands between the topics and their page, which can choose only among those that are listed.
private final class PreferencesPresenter: SurfaceDelegate {
    private let topics: Topics
    private let openSettings: @Sendable () -> Void
    private let tasks: [Task<Void, Never>]

    init(
        topics: Topics, surface: any WebSurface, theme: JSONValue, strings: [String: String],
        openSettings: @escaping @Sendable () -> Void
    ) {
        (self.topics, self.openSettings) = (topics, openSettings)
        let statuses = topics.engine.outlets.statuses
        let (changes, change) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let drawing = Task {
            var last: JSONValue?
            for await _ in changes {
                let list = topics.list
                let message = JSONValue.of([
                    "show": "preferences", "topics": list.topics.map(\.record), "state": list.status.rawValue,
                    "blocked": statuses.current.pushObstacles.contains(.permissionDenied), "theme": theme,
                    "strings": strings,
                ])
                if message != last { surface.send(message) }
                last = message
            }
        }
        tasks = [
            drawing, Task { for await _ in topics.updates { change.yield() } },
            Task { for await _ in statuses.stream() { change.yield() } },
        ]
    }

    deinit { for task in tasks { task.cancel() } }

    func receive(_ event: JSONValue) {
        switch event["event"]?.string {
        case "choose":
            guard let name = event["name"]?.string, topics.list[name] != nil, let isOn = event["on"]?.bool else {
                return
            }
            topics.set(name, isOn: isOn)
        case "refresh": Task { [topics] in _ = try? await topics.refresh() }
        case "settings": openSettings()
        default: break
        }
    }

    func image(named name: String) async -> (bytes: Data, contentType: String)? { nil }
}
