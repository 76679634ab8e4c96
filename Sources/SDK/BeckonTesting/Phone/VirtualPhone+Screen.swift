import BeckonCore
import BeckonLayout
import BeckonWire

extension VirtualPhone {
    /// An in-app message as it stands on the screen.
    public struct InAppOverlay: Sendable, Hashable {
        /// What it shows.
        public let layout: InAppLayout
        /// What its surface was sent.
        package let message: JSONValue

        /// The words of its text blocks, on all its pages.
        public var texts: [String] {
            layout.pages.flatMap(\.blocks).compactMap { if case .text(let text) = $0 { text.text } else { nil } }
        }
    }

    /// The in-app message that Beckon is showing, if any. Call ``settle()`` first.
    public var inAppMessage: InAppOverlay? {
        guard let message = overlay?.message, let layout = message["layout"].flatMap(InAppLayout.init(json:)) else {
            return nil
        }
        return InAppOverlay(layout: layout, message: message)
    }

    /// The text that was last copied.
    public var pasteboard: String? { hardware.state.current.pasteboard }

    /// Presses the button with this id on ``inAppMessage``.
    public func pressInAppButton(_ id: String) throws(BeckonError) {
        guard try showing().layout.button(id) != nil else {
            throw BeckonError(.invalidInput, "The in-app message has no button \"\(id.abbreviated)\".")
        }
        overlay?.emit(["event": "button", "id": .string(id)])
    }

    /// Closes ``inAppMessage``, as the person would.
    public func dismissInAppMessage() throws(BeckonError) {
        _ = try showing()
        overlay?.emit(["event": "dismiss"])
    }

    /// The surface of ``inAppMessage``.
    package var overlay: VirtualSurface? { screen.overlay.current.flatMap { $0.message == nil ? nil : $0 } }

    /// The ready inbox view of the app as it runs now. Close it when done.
    package func openInboxView(theme: JSONValue = [:], opening id: String? = nil) -> VirtualSurface {
        let surface = VirtualSurface()
        surface.attach(beckon.inbox.present(on: surface, theme: theme, opening: id))
        return surface
    }

    /// The ready preferences view of the app as it runs now. Close it when done.
    package func openPreferencesView(
        theme: JSONValue = [:], openSettings: @escaping @Sendable () -> Void = {}
    ) -> VirtualSurface {
        let surface = VirtualSurface()
        surface.attach(beckon.topics.present(on: surface, theme: theme, openSettings: openSettings))
        return surface
    }

    private func showing() throws(BeckonError) -> InAppOverlay {
        guard let inAppMessage else { throw BeckonError(.invalidInput, "No in-app message is showing.") }
        return inAppMessage
    }
}
