import BeckonWire

/// A payload in one language, encoded once, with slots into which each person's values are spliced.
struct PayloadTemplate: Sendable {
    static let maximumBytes = 4096

    /// Of an object, in the order that they are written.
    typealias Members = [(name: String, value: Node)]

    indirect enum Node: Sendable {
        case value(JSONValue)
        case text(Template)
        /// A text that may be cut to make the payload fit.
        case prose(Template)
        case array([Node])
        case object(Members)
    }

    enum Refusal: Error, Equatable {
        case missingValue(String)
        case tooLarge
    }

    /// Literal bytes, and what follows them.
    private struct Segment {
        enum Sequel {
            case slot(Int)
            case proseStart, proseEnd, nothing
        }

        let literal: Range<Int>
        let sequel: Sequel
    }

    /// What the payload is sealed under, if the push is encrypted.
    let cover: Cover?
    /// The most that the payload may be, before any sealing.
    let limit: Int
    private var literals: [UInt8] = []
    private var segments: [Segment] = []
    private var slots: [Slot] = []

    init(_ members: Members, under cover: Cover? = nil) {
        self.cover = cover
        limit = cover?.room(leaving: 0) ?? Self.maximumBytes
        encode(.object(members))
        closeSegment(before: .nothing)
    }

    /// The size for a person who contributes nothing: every default is used, and every other slot is empty.
    var ownSize: Int { slots.reduce(literals.count) { $0 + ($1.fallback?.count ?? 0) } }

    /// The names of the values that have no default.
    var neededValues: [String] { slots.filter { $0.fallback == nil }.map(\.name) }

    /// Replaces the contents of `payload`, whose storage the caller reuses from one person to the next.
    /// The push as it is sent leaves `reserve` bytes of APNs's limit free.
    func render(for person: StoredAttributes, into payload: inout [UInt8], leaving reserve: Int = 0) throws(Refusal) {
        let limit = reserve == 0 ? limit : cover?.room(leaving: reserve) ?? limit - reserve
        try splice(person, into: &payload) { _ in }
        guard payload.count > limit else { return }
        var prose: [Range<Int>] = []
        try splice(person, into: &payload) { prose.append($0) }
        guard let shortened = Shortening.fit(payload, within: limit, byCutting: prose) else {
            throw .tooLarge
        }
        payload = shortened
    }

    /// The payload with a gap for each missing value. One that cannot be made to fit, or would be refused, is left whole.
    func preview(for person: StoredAttributes) -> (payload: [UInt8], sentSize: Int, isShortened: Bool) {
        var template = self
        for index in slots.indices { template.slots[index].showGap() }
        var (whole, fitted): ([UInt8], [UInt8]) = ([], [])
        try? template.splice(person, into: &whole) { _ in }
        let fits = ownSize <= limit && (try? template.render(for: person, into: &fitted)) != nil
        let payload = fits ? fitted : whole
        return (payload, cover?.sealedSize(of: payload.count) ?? payload.count, payload.count < whole.count)
    }

    private func splice(_ person: StoredAttributes, into payload: inout [UInt8], noteProse: (Range<Int>) -> Void)
        throws(Refusal)
    {
        payload.removeAll(keepingCapacity: true)
        var proseStart = 0
        for segment in segments {
            literals.withUnsafeBytes {
                payload.append(contentsOf: UnsafeRawBufferPointer(rebasing: $0[segment.literal]))
            }
            switch segment.sequel {
            case .slot(let index): try slots[index].fill(from: person, into: &payload)
            case .proseStart: proseStart = payload.count
            case .proseEnd: noteProse(proseStart..<payload.count)
            case .nothing: break
            }
        }
    }

    private mutating func encode(_ node: Node) {
        switch node {
        case .value(let value): value.write(to: &literals)
        case .text(let template): encode(template, isProse: false)
        case .prose(let template): encode(template, isProse: true)
        case .array(let elements):
            literals += "[".utf8
            for (index, element) in elements.enumerated() {
                if index > 0 { literals += ",".utf8 }
                encode(element)
            }
            literals += "]".utf8
        case .object(let members):
            literals += "{".utf8
            for (index, member) in members.enumerated() {
                literals += "\(index > 0 ? "," : "")\(member.name.json):".utf8
                encode(member.value)
            }
            literals += "}".utf8
        }
    }

    private mutating func encode(_ template: Template, isProse: Bool) {
        literals += "\"".utf8
        if isProse { closeSegment(before: .proseStart) }
        for part in template.parts {
            switch part {
            case .literal(let text): JSONValue.escape(text.utf8, into: &literals)
            case .placeholder(let placeholder):
                closeSegment(before: .slot(slots.count))
                slots.append(Slot(placeholder))
            }
        }
        if isProse { closeSegment(before: .proseEnd) }
        literals += "\"".utf8
    }

    private mutating func closeSegment(before sequel: Segment.Sequel) {
        segments.append(Segment(literal: (segments.last?.literal.upperBound ?? 0)..<literals.count, sequel: sequel))
    }
}

extension PayloadTemplate.Members {
    /// The members of an object that is the same for everyone.
    init(constant object: JSONValue) {
        self = (object.object ?? [:]).sorted { $0.key < $1.key }.map { ($0, .value($1)) }
    }

    /// The members of an object whose strings, at any depth, are templates.
    init(templates field: JSONField, data: TemplateValues) throws {
        func node(_ field: JSONField) throws -> PayloadTemplate.Node {
            switch field.value {
            case .string: try .text(Template(field, data: data))
            case .array: try .array(field.elements().map(node))
            case .object: try .object(Self(templates: field, data: data))
            default: .value(field.value)
            }
        }
        self = try field.object().keys.sorted().map { try ($0, node(field[$0])) }
    }
}

/// A placeholder, prepared for the send loop.
private struct Slot {
    let name: String
    private let quotedName: [UInt8]
    private let isPersonID: Bool
    private let isURLEncoded: Bool
    /// Already escaped.
    private(set) var fallback: [UInt8]?

    init(_ placeholder: Template.Placeholder) {
        name = placeholder.name
        quotedName = name.json.bytes
        isPersonID = name == StoredAttributes.personIDName
        isURLEncoded = placeholder.isURLEncoded
        if let text = placeholder.fallback {
            var escaped: [UInt8] = []
            append(text.utf8, to: &escaped)
            fallback = escaped
        }
    }

    /// A name needs no escaping.
    mutating func showGap() { fallback = fallback ?? Array(Template.gap(for: name).utf8) }

    func fill(from person: StoredAttributes, into payload: inout [UInt8]) throws(PayloadTemplate.Refusal) {
        if isPersonID, !person.personID.isEmpty { return append(person.personID, to: &payload) }
        if !isPersonID, let raw = person.rawValue(named: quotedName) {
            // Most values are strings that cannot be blank, and go in just as they are stored.
            if !isURLEncoded, raw[0] == UInt8(ascii: "\""), Self.cannotBeginSpace(raw[1]) {
                return payload.append(contentsOf: UnsafeRawBufferPointer(rebasing: raw[1..<raw.count - 1]))
            }
            if let text = (try? JSONValue(parsing: raw))?.templateText { return append(text.utf8, to: &payload) }
        }
        guard let fallback else { throw .missingValue(name) }
        payload += fallback
    }

    private func append(_ text: some Sequence<UInt8>, to payload: inout [UInt8]) {
        if isURLEncoded { payload.appendURLEncoded(text) } else { JSONValue.escape(text, into: &payload) }
    }

    /// Every white space outside ASCII begins with C2, E1, E2 or E3.
    private static func cannotBeginSpace(_ byte: UInt8) -> Bool {
        byte.isASCIILetter || byte.isASCIIDigit || (0xC3...0xE0).contains(byte) || byte > 0xE3
    }
}
