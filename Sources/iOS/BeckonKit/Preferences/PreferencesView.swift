#if os(iOS) || BECKON_STANDINS
import BeckonCore
import SwiftUI
import UIKit

/// The app's topics for SwiftUI, each with a switch.
///
///     NavigationLink("Notifications") { PreferencesView(beckon) }
public struct PreferencesView: View {
    private let content: PreferencesRepresentable

    /// Creates the view of whoever is logged in. It follows a change of person.
    ///
    /// - Parameters:
    ///   - beckon: The app's instance.
    ///   - theme: Colours, a font and texts. It is read when the view first appears.
    public init(_ beckon: Beckon, theme: PreferencesTheme = PreferencesTheme()) {
        content = PreferencesRepresentable(beckon: beckon, theme: theme)
    }

    /// The page keeps to the safe area by itself, so its background can reach the screen's edges.
    public var body: some View { content.ignoresSafeArea() }
}

private struct PreferencesRepresentable: UIViewControllerRepresentable {
    let beckon: Beckon
    let theme: PreferencesTheme

    func makeUIViewController(context: Context) -> PreferencesViewController {
        PreferencesViewController(beckon, theme: theme)
    }

    func updateUIViewController(_ controller: PreferencesViewController, context: Context) {}
}
#endif
