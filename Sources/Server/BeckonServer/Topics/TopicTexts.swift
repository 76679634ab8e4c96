import BeckonWire

/// What people read about a topic. Unlike a message's, these texts are no templates.
struct TopicTexts: Sendable, JSONReadable, JSONRepresentable {
    /// A string, or one for each of several languages.
    struct Text: Sendable, JSONRepresentable {
        private static let maximumLanguages = 100

        /// As it was given.
        let json: JSONValue
        private var variants: [LanguageTag: String] = [:]
        /// The default comes first, so it wins a tie.
        private var languages: [LanguageTag] = []

        init(_ field: JSONField, defaultLanguage: LanguageTag?, maximumBytes: Int) throws {
            json = field.value
            guard let members = json.object else {
                guard json.string != nil else {
                    throw field.invalid("must be a string, or an object from language tag to string")
                }
                _ = try field.string(maximumBytes: maximumBytes)
                return
            }
            guard (1...Self.maximumLanguages).contains(members.count) else {
                throw field.invalid("must have from 1 to \(Self.maximumLanguages) languages")
            }
            for name in members.keys.sorted() {
                let language = try Self.language(JSONField(name.json, path: "\(field.path).\(name.abbreviated)"))
                guard try variants.updateValue(field[name].string(maximumBytes: maximumBytes), forKey: language) == nil
                else { throw field.invalid("has \(language) twice") }
                languages.append(language)
            }
            let wanted = defaultLanguage ?? (languages.count == 1 ? languages[0] : LanguageTag("en"))
            guard let first = wanted?.bestMatch(in: languages) else {
                throw field.invalid("has no text in the `default_language`, \(wanted?.description ?? "en")")
            }
            languages = [first] + languages.filter { $0 != first }
        }

        static func language(_ field: JSONField) throws -> LanguageTag {
            guard let tag = try LanguageTag(field.string()) else {
                throw field.invalid("is not a language tag such as en or zh-Hant")
            }
            return tag
        }

        /// `nil` if the text is the same in all.
        func language(for reader: LanguageTag?) -> LanguageTag? { reader?.bestMatch(in: languages) ?? languages.first }

        func text(for reader: LanguageTag?) -> String {
            language(for: reader).flatMap { variants[$0] } ?? json.string ?? ""
        }
    }

    let title: Text
    let description: Text?
    let defaultLanguage: LanguageTag?

    init(_ field: JSONField) throws {
        let language = try field["default_language"].optional.map(Text.language)
        defaultLanguage = language
        title = try Text(field["title"], defaultLanguage: language, maximumBytes: 200)
        description = try field["description"].optional.map {
            try Text($0, defaultLanguage: language, maximumBytes: 1_000)
        }
    }

    var json: JSONValue {
        .of(["title": title, "description": description, "default_language": defaultLanguage?.description])
    }
}
