import BeckonKit
import BeckonTestSupport
import BeckonTesting
import Foundation
@_spi(StandIn) import SwiftUI
import Testing
@_spi(StandIn) import UIKit
@_spi(StandIn) import WebKit

extension OnThePhone {
    @MainActor struct PreferencesViewTests {
        @Test func viewShowsTopicsChoosesOpensSettingsAndIsFreed() async throws {
            try await App.run { app in
                app.server.defineTopic("offers", title: "Offers")
                let beckon = try app.start()
                beckon.identify("ana")
                try await beckon.sync()
                weak var webView: WKWebView?
                do {
                    let theme = PreferencesTheme(fontFamily: "ui-serif", words: [.openSettings: "Fix it"])
                    let content = (PreferencesView(beckon, theme: theme).body as? ModifiedView)?.content
                    let controller = (content as? any UIViewControllerRepresentable)?.render(in: nil)
                    let page = try #require(controller.flatMap { Page(in: $0.view) })
                    webView = page.webView
                    try await page.load()
                    #expect(page.message?["topics"]?.array?.map { $0["title"] } == ["Offers"])
                    #expect(page.message?["theme"] == ["font": "ui-serif"])
                    #expect(page.message?["strings"] == ["open_settings": "Fix it"])

                    page.post(["event": "choose", "name": "offers", "on": true])
                    try await eventually("the server has it") { app.server.topics(of: "ana") == ["offers"] }
                    page.post(["event": "settings"])
                    try await eventually("Settings opens") {
                        app.system.opened.map(\.absoluteString) == ["app-settings:"]
                    }
                    withExtendedLifetime(controller) {}
                }
                try await eventually("the web view is freed") { webView == nil }
            }
        }
    }
}
