import BeckonDatabase
import BeckonHTTP
import BeckonRuntime
import BeckonWire

extension Route {
    static let transfer: [Route] = [
        .backend(
            "POST", "/devices/import", for: .senders,
            Operation(
                "importDevices", "Imports devices and people from CSV or JSON Lines. Importing a file again is safe.",
                parameters: ImportOptions.parameters,
                body: Operation.Content(json: [
                    "text/csv": text, "application/jsonl": text, "application/gzip": text,
                ]),
                reply: Operation.Content(json: [
                    "application/json": ["schema": ImportReport.schema.json], "application/jsonl": text,
                ])), importDevices),
        exportDevices,
    ]

    private static let text: JSONValue = ["schema": Schema.string.json]
}

private func importDevices(_ call: Call, _ app: App) async throws -> Response {
    let options = try ImportOptions(query: call.request.query)
    let staged = try await StagedFile(call.request.body, options, for: app.id, call.services)
    if !options.isDryRun {
        if let refusal = staged.layout.refusal { throw Problem(400, .invalidRequest, refusal) }
        // Before any row, as an import that is cut short keeps what it has stored.
        try await call.database.write { transaction in
            let details = JSONValue.of(["source": staged.layout.source, "rows": staged.count])
            try transaction.audit(call, in: app, subject: nil, details: details)
            try transaction.noteAttributeNames(staged.attributeNames, in: app.id)
        }
    }
    let merge = ImportMerge(staged: staged, app: app.id, isDryRun: options.isDryRun, services: call.services)
    guard options.reportsProgress else {
        let report = try await run(merge, for: app) { _, _ in }
        return .json(options.isDryRun ? report.details(of: staged.layout) : report.summary)
    }
    var response = Response(
        contentType: "application/jsonl", body: .stream { try await stream(merge, for: app, to: $0) })
    // Or nginx would hold the lines back until the end.
    response.headers["X-Accel-Buffering"] = "no"
    return response
}

/// The import stops after its current batch if the client goes away.
private func stream(_ merge: ImportMerge, for app: App, to write: Response.Writer) async throws {
    var last: (phase: ImportMerge.Phase, step: Int)?
    let ending: JSONValue
    do {
        let report = try await run(merge, for: app) { phase, done in
            let step = done / max(min(merge.staged.count / 100, 20_000), 1)
            if let last, last == (phase, step) { return }
            last = (phase, step)
            try await write(
                JSONValue.of(["phase": phase.rawValue, "done": done, "total": merge.staged.count]).bytes + "\n".utf8)
        }
        ending = ["report": report.details(of: merge.staged.layout)]
    } catch  where !(error is ClientGone) {
        merge.services.log.error("an import failed", ["app": app.publicID, "cause": "\(error)"])
        let problem = Problem(
            500, .internalError,
            "The import stopped part of the way; the server's log has the cause. Send the file again.")
        ending = ["problem": (error as? Problem ?? problem).json]
    }
    try await write(ending.bytes + "\n".utf8)
}

private func run(_ merge: ImportMerge, for app: App, progress: (ImportMerge.Phase, Int) async throws -> Void)
    async throws
    -> ImportReport
{
    let services = merge.services
    let report = try await merge.run { phase, done in
        // Sorting waits for nothing, and would keep requests from this thread.
        await Task.yield()
        try await progress(phase, done)
    }
    guard !merge.isDryRun else { return report }
    if report.changedEnvironments {
        try await services.database.write { try $0.resumeAfterMending(app.id, at: services.clock.now) }
    }
    if report.imported > Census.stepSize { await services.censusTaker.recount(app.id, services) }
    services.log.info("devices imported", ["app": app.publicID, "imported": report.imported])
    return report
}
