import BeckonDatabase
import BeckonWire

/// What can be done to a message after it is posted, inside a transaction that holds its run.
struct MessageControl {
    private let call: Call
    private let transaction: Transaction
    private let run: Run

    init(_ call: Call, _ app: App, in transaction: Transaction) throws {
        self.call = call
        self.transaction = transaction
        try transaction.lockMessage(transaction.run(of: call["message"], in: app).messageID)
        run = try transaction.lockRun(transaction.run(of: call["message"], in: app).id)
    }

    func pause() throws {
        try requireUnfinished()
        if run.state != .paused || run.pauseCause == .marketing { try transaction.pause(run.id, .byRequest) }
    }

    func resume() throws {
        try requireUnfinished()
        guard run.pauseCause != .approval else {
            throw Problem(409, .conflict, "The message waits for approval. Another user must approve it, or cancel it.")
        }
        guard try !transaction.holdsBack(run.handling, in: run.appID) else {
            if run.state == .paused { try transaction.pause(run.id, .forMarketing) }
            return
        }
        try transaction.resumeByRequest(run, at: call.now)
    }

    /// A message that is done stays so, but gives up its inbox and in-app parts.
    func cancel() throws {
        guard run.state != .cancelled else { return }
        let wasInFeeds = try transaction.withdrawFromFeeds(run.id)
        if run.state == .done, wasInFeeds { return }
        try requireUnfinished()
        try transaction.cancel(run.id, at: call.now)
    }

    func approve() throws {
        let approver = try call.approver()
        try requireUnfinished()
        guard run.pauseCause == .approval else {
            throw Problem(409, .conflict, "The message does not wait for approval.")
        }
        let content = try transaction.value(
            """
            UPDATE messages SET approver_name = \(approver.name), approved_at = \(call.now)
            WHERE id = \(run.messageID) AND author_user <> \(approver.publicID) RETURNING content
            """, as: JSONValue.self)
        guard let content else {
            throw Problem(403, .forbidden, "You posted this message, so another user must approve it.")
        }
        try transaction.resumeApproved(run.id, at: call.now)
        guard !run.isPlaceholder else { return }
        guard try !transaction.holdsBack(run.handling, in: run.appID) else {
            try transaction.schedule(run.id, for: call.now)
            return try transaction.pause(run.id, .forMarketing)
        }
        try transaction.send(MessageContent(JSONField(content)), of: run.id, at: call.now)
    }

    private func requireUnfinished() throws {
        if run.state.isFinal { throw Problem(409, .conflict, "The message is already \(run.state.rawValue).") }
    }
}
