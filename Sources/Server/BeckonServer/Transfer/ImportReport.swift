import BeckonWire

/// What is wrong with a line.
struct ImportError: Error, Sendable, JSONRepresentable {
    static let schema = Schema.object(["line": .integer, "reason": .string])

    let line: Int
    let reason: String

    var json: JSONValue { .of(["line": line, "reason": reason]) }
}

/// What an import has done so far, or would do.
struct ImportReport: Sendable {
    static let listedErrors = 1000

    var imported = 0
    var newPeople = 0
    var newDevices = 0
    var changedEnvironments = false
    private(set) var skipped = 0
    private var otherPlatforms: [String: Int] = [:]
    private var errors: [ImportError] = []
    private var warnings: [ImportError] = []

    mutating func skip(_ error: ImportError) {
        skipped += 1
        list([error])
    }

    /// These are no mistake, and would crowd out the errors.
    mutating func skip(platform: String) {
        skipped += 1
        let isListed = otherPlatforms.count < 50 || otherPlatforms[platform] != nil
        otherPlatforms[isListed ? platform : "other", default: 0] += 1
    }

    /// For a row that is imported without one of its values.
    mutating func warn(_ warning: ImportError) {
        if warnings.count < Self.listedErrors { warnings.append(warning) }
    }

    /// Adds what a batch did.
    mutating func add(_ batch: ImportReport) {
        imported += batch.imported
        skipped += batch.skipped
        newPeople += batch.newPeople
        newDevices += batch.newDevices
        changedEnvironments = changedEnvironments || batch.changedEnvironments
        list(batch.errors)
    }

    /// Rows are stored in another order than the file's, and the earliest lines are the ones to keep.
    private mutating func list(_ more: [ImportError]) {
        errors += more
        if errors.count > 4 * Self.listedErrors { errors = earliestErrors }
    }

    private var earliestErrors: [ImportError] { Array(errors.sorted { $0.line < $1.line }.prefix(Self.listedErrors)) }

    var summary: JSONValue { .of(["imported": imported, "skipped": skipped, "errors": earliestErrors]) }

    /// The summary, with how the file was understood.
    func details(of layout: ImportLayout) -> JSONValue {
        .compact([
            "imported": imported, "skipped": skipped, "errors": earliestErrors, "warnings": warnings,
            "other_platforms": otherPlatforms, "new_people": newPeople, "new_devices": newDevices,
            "source": layout.source, "columns": layout.columns, "refusal": layout.refusal,
        ])
    }

    static let schema = Schema.object([
        "imported": .integer, "skipped": .integer,
        "errors": .array(ImportError.schema).saying("The first \(listedErrors) skipped rows, other platforms aside."),
        "warnings": .array(ImportError.schema).optional
            .saying("Rows that lost a value. This and what follows come only with `dry_run` or `progress`."),
        "other_platforms": .map(.integer).optional, "new_people": .integer.optional, "new_devices": .integer.optional,
        "source": .choice(ImportSource.self).optional,
        "columns": .array(.object(["name": .string, "target": .string, "example": .string.orNull])).optional,
        "refusal": .string.optional.saying("In a dry run: why the file needs other options before it can be imported."),
    ])
}

/// How a file was understood.
struct ImportLayout: Sendable {
    let source: ImportSource
    let columns: [JSONValue]
    var refusal: String?
}
