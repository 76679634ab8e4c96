import BeckonDatabase
import BeckonWire

extension Call {
    /// The app's `approval_above`, if what this caller sends to so many devices needs a second user. A backend's never does.
    func approvalLimit(exceededBy devices: Int, under settings: AppSettings) -> Int? {
        guard caller.user != nil, let limit = settings.approvalAbove, devices > limit else { return nil }
        return limit
    }

    /// `nil` if no approval is needed. The audience is counted only if one may be.
    func approvalPause(for addressing: Addressing, in app: App, under settings: AppSettings) async throws -> Pause? {
        guard approvalLimit(exceededBy: .max, under: settings) != nil else { return nil }
        let devices = try await database.scan {
            try Addressees(addressing, in: app.id, $0).size($0, at: now).devices
        }
        return approvalLimit(exceededBy: devices, under: settings).map { .forApproval(devices: devices, limit: $0) }
    }

    func approver() throws -> User {
        guard let user = caller.user else {
            throw Problem(403, .forbidden, "Only a user of the console can approve a message, and no key.")
        }
        return user
    }
}
