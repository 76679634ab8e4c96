import BeckonDatabase
import BeckonHTTP
import BeckonWire

extension Route {
    static let exportDevices = Route.backend(
        "GET", "/devices/export",
        Operation("exportDevices", "Exports every device as CSV that the import reads.", reply: .text("text/csv"))
    ) { call, app in
        try await call.database.write { try $0.audit(call, in: app, subject: nil) }
        // The header must name every attribute, so the devices are walked twice.
        var found = ExportColumns()
        try await ExportPage.forEach(of: app, call) { found.add($0) }
        var response = Response(
            contentType: "text/csv; charset=utf-8",
            body: .stream { [columns = found.targets] write in
                try await write(CSVCell.row(columns.map(\.header)))
                try await ExportPage.forEach(of: app, call) { page in
                    try await write(
                        page.devices.flatMap { device in CSVCell.row(columns.map { page.cell($0, of: device) }) })
                }
            })
        response.headers["Content-Disposition"] = #"attachment; filename="devices.csv""#
        return response
    }
}

/// The columns that some device has a value for.
private struct ExportColumns {
    private var attributes: Set<String> = []
    private var topics: Set<String> = []
    private var hasFirebaseTokens = false
    private var hasTags = false

    mutating func add(_ page: ExportPage) {
        for device in page.devices { attributes.formUnion((device.attributes.object ?? [:]).keys) }
        for choices in page.choices.values { topics.formUnion(choices.keys) }
        hasFirebaseTokens = hasFirebaseTokens || page.devices.contains { $0.firebaseToken != nil }
        hasTags = hasTags || !page.tags.isEmpty
    }

    var targets: [ImportTarget] {
        var fields: [ImportTarget.Field] = [.token, .personID, .language, .timeZone, .environment, .status]
        if hasFirebaseTokens { fields.append(.firebaseToken) }
        if hasTags { fields.append(.tags) }
        return fields.map(ImportTarget.field) + attributes.sorted().map(ImportTarget.attribute)
            + topics.sorted().map(ImportTarget.topic)
    }
}

private struct ExportPage: Sendable {
    private static let size = 500

    let devices: [Device]
    /// By person.
    private(set) var tags: [Int64: [String]] = [:]
    private(set) var choices: [Int64: [String: Bool]] = [:]

    static func forEach(of app: App, _ call: Call, _ body: (ExportPage) async throws -> Void) async throws {
        var place = Place.start
        while true {
            let page = try await call.database.read(.bulk) { [place] in try ExportPage(of: app.id, after: place, $0) }
            guard let last = page.devices.last else { return }
            try await body(page)
            place = last.place
        }
    }

    private init(of app: Int64, after place: Place, _ reader: Reader) throws {
        devices = try reader.devices(in: app, after: place, limit: Self.size)
        let people = Set(devices.map(\.personID))
        try reader.forEach("SELECT person_id, name FROM tags WHERE person_id \(in: people) ORDER BY person_id, name") {
            let (person, name): (Int64, String) = try ($0.next(), $0.next())
            tags[person, default: []].append(name)
        }
        try reader.forEach(
            """
            SELECT c.person_id, t.name, c.is_on FROM topic_choices c CROSS JOIN topics t
            WHERE c.person_id \(in: people) AND t.id = c.topic_id AND t.archived_at IS NULL
            """
        ) {
            let (person, name, isOn): (Int64, String, Bool) = try ($0.next(), $0.next(), $0.next())
            choices[person, default: [:]][name] = isOn
        }
    }

    func cell(_ column: ImportTarget, of device: Device) -> String? {
        switch column {
        case .field(.token): device.token
        case .field(.firebaseToken): device.firebaseToken
        case .field(.personID): device.externalID
        case .field(.language): device.language
        case .field(.timeZone): device.timeZone
        case .field(.environment): device.environment.rawValue
        case .field(.status): device.status.rawValue
        case .field(.tags): tags[device.personID]?.json.description
        case .field: nil
        case .attribute(let name): device.attributes[name].map { $0.string ?? $0.description }
        case .topic(let name): choices[device.personID]?[name]?.description
        }
    }
}
