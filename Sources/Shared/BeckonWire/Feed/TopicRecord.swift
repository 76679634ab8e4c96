/// A topic as one person has it, in their device's language.
package struct TopicRecord: Sendable, Hashable {
    package var name: String
    package var title: String
    package var description: String?
    /// Of the title, if that is known.
    package var language: String?
    package var isMarketing: Bool
    package var isOn: Bool
    /// By the server's clock; `nil` if the person has not chosen.
    package var chosenAt: Timestamp?

    /// As it stands until a person chooses.
    package init(name: String, title: String, description: String?, language: String? = nil, isMarketing: Bool) {
        self.name = name
        self.title = title
        self.description = description
        self.language = language
        self.isMarketing = isMarketing
        isOn = !isMarketing
    }
}

extension TopicRecord: JSONReadable, JSONRepresentable {
    package init(_ field: JSONField) throws {
        try self.init(
            name: field["name"].text(), title: field["title"].text(),
            description: field["description"].optional?.text(), language: field["language"].optional?.text(),
            isMarketing: field["marketing"].bool())
        isOn = try field["on"].bool()
        chosenAt = try field["chosen_at"].optional?.timestamp()
    }

    package var json: JSONValue {
        .compact([
            "name": name, "title": title, "description": description, "language": language, "marketing": isMarketing,
            "on": isOn, "chosen_at": chosenAt,
        ])
    }
}

extension JSONField {
    /// A name that can stand as it is in a path, in code and in a file's header.
    package func topicName() throws -> String {
        let name = try string(maximumBytes: 64)
        guard name.utf8.allSatisfy({ $0.isASCIILetter || $0.isASCIIDigit || "_-".utf8.contains($0) }) else {
            throw invalid("must be made of the letters A to Z, digits, _ and -")
        }
        return name
    }
}
