import BeckonDatabase
import BeckonWire

/// Things that a delivery tells of, in the short form in which they wait.
///
/// They name people only by number. External ids are looked up for each try, so none is kept here.
struct WebhookItems {
    struct Item {
        var person: Int64
        var device: Int64?
        var fields: [String: JSONValue] = [:]
    }

    /// What is the same for every item, stored once.
    var shared: [String: JSONValue] = [:]
    var items: [Item]
}

/// One or more ``WebhookItems``, a line of JSON for each, so that two parcels are joined without being read.
struct Parcel {
    static let maximumItems = 500
    static let maximumBytes = 256 << 10

    private(set) var text = ""
    private(set) var count = 0
    private(set) var firstPerson = Int64.max
    private(set) var lastPerson: Int64 = 0

    /// 0 if there are several.
    var onlyPerson: Int64 { firstPerson == lastPerson ? firstPerson : 0 }

    static let columns: SQL = "items, item_count, first_person, last_person"

    init() {}

    init(_ row: inout Row) throws {
        text = try row.next(String?.self) ?? ""
        count = try row.next()
        firstPerson = try row.next()
        lastPerson = try row.next()
    }

    /// Packs the items, in their order, into as few parcels as will hold them.
    static func packing(_ group: WebhookItems) -> [Parcel] {
        let opening = Array("[".utf8) + group.shared.json.bytes
        var parcels: [Parcel] = []
        var (parcel, line) = (Parcel(), opening)
        func close() {
            parcel.text = String(decoding: line + Array("]\n".utf8), as: UTF8.self)
            parcels.append(parcel)
            (parcel, line) = (Parcel(), opening)
        }
        for item in group.items {
            line.append(UInt8(ascii: ","))
            JSONValue.array([.integer(item.person), item.device?.json ?? .null, .object(item.fields)]).write(to: &line)
            parcel.count += 1
            parcel.firstPerson = min(parcel.firstPerson, item.person)
            parcel.lastPerson = max(parcel.lastPerson, item.person)
            if parcel.count == maximumItems || line.count >= maximumBytes { close() }
        }
        if parcel.count > 0 { close() }
        return parcels
    }

    /// A pattern for `LIKE` that the text matches if it has an item of this person.
    static func pattern(for person: Int64) -> String { "%,[\(person),%" }

    mutating func append(_ other: Parcel) {
        text += other.text
        count += other.count
        firstPerson = min(firstPerson, other.firstPerson)
        lastPerson = max(lastPerson, other.lastPerson)
    }

    func unpacked() throws -> [WebhookItems] {
        try text.utf8.split(separator: UInt8(ascii: "\n")).map { line in
            let parts = try JSONValue(parsing: Array(line)).array ?? []
            let items = try parts.dropFirst().map { part in
                guard let item = part.array, item.count == 3, let person = item[0].integer, let fields = item[2].object
                else { throw DatabaseError(.failed, "A webhook's stored item is damaged.") }
                return WebhookItems.Item(person: person, device: item[1].integer, fields: fields)
            }
            return WebhookItems(shared: parts.first?.object ?? [:], items: items)
        }
    }
}

extension Reader {
    /// The items as a receiver sees them.
    func spellOut(_ groups: [WebhookItems]) throws -> [JSONValue] {
        let people = Set(groups.flatMap { $0.items.map(\.person) })
        let names: [Int64: String] = try Dictionary(
            uniqueKeysWithValues: all(
                "SELECT id, external_id FROM people WHERE id \(in: people) AND external_id IS NOT NULL"
            ) { try ($0.next(), $0.next()) })
        return groups.flatMap { group in
            group.items.map { item in
                var members = group.shared.merging(item.fields) { $1 }
                members["person_key"] = .string(PublicID.person(item.person))
                members["person_id"] = names[item.person]?.json ?? .null
                members["device_id"] = item.device.map(PublicID.device)?.json ?? .null
                return JSONValue.object(members)
            }
        }
    }
}

extension Transaction {
    func replaceItems(ofDelivery id: Int64, with parcel: Parcel) throws {
        try execute(
            """
            UPDATE webhook_deliveries SET items = \(parcel.text), item_count = \(parcel.count),
                bytes = \(parcel.text.utf8.count), only_person = \(parcel.onlyPerson),
                first_person = \(parcel.firstPerson), last_person = \(parcel.lastPerson)
            WHERE id = \(id)
            """)
    }
}
