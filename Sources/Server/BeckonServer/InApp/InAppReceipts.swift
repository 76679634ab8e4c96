import BeckonDatabase
import BeckonWire

extension LockedDevice {
    /// Counts each action once for the device, however often the message shows there. Every one is an event.
    func record(
        _ action: InAppAction, of message: String, run number: Int64, button: String?, by person: Int64,
        at time: Timestamp, into events: inout EventBatch
    ) throws {
        let run = try run(number, of: message, on: .inApp, of: person)
        let button = action == .shown ? nil : button
        // The entry that said it was shown may have been dropped from a full outbox.
        var names = Set([InAppAction.shown, action].map(\.rawValue))
        if let button {
            let buttons: JSONValue = try transaction.required(
                "SELECT buttons FROM feed_posts WHERE run_id = \(run) AND channel = \(FeedChannel.inApp)")
            guard buttons.array?.contains(button.json) == true else {
                throw FieldError("button", "is not one of this message's buttons")
            }
            names.insert(FeedCounts.buttonPrefix + button)
        }
        for name in names.sorted() {
            guard
                try transaction.execute(
                    "INSERT INTO in_app_receipts VALUES (\(run), \(id), \(name)) ON CONFLICT DO NOTHING") > 0
            else { continue }
            try transaction.addOne(to: name, of: run)
        }
        events.add(
            "beckon.in_app_\(action.rawValue)",
            JSONValue.compact(["message": message, "button": button]).object ?? [:],
            at: time, from: message)
    }
}
