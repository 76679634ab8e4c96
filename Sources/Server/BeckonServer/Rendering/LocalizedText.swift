import BeckonWire

/// A template, or one for each of several languages.
struct LocalizedText: Sendable {
    /// What all the texts of a message share.
    struct Context {
        let defaultLanguage: LanguageTag?
        let values: TemplateValues

        /// For a text that is the same in every language.
        var data: TemplateValues { values.forText(in: defaultLanguage) }
    }

    private static let maximumLanguages = 100

    /// Where it stands in the message.
    let path: String
    /// The default comes first, so it wins a tie.
    private(set) var languages: [LanguageTag] = []
    private var variants: [LanguageTag: Template] = [:]
    private let fallback: Template

    init(_ field: JSONField, for destination: Template.Destination = .text, in context: Context) throws {
        path = field.path
        guard let members = field.value.object else {
            guard field.value.string != nil else {
                throw field.invalid("must be a string, or an object from language tag to string")
            }
            fallback = try Template(field, for: destination, data: context.data)
            return
        }
        guard (1...Self.maximumLanguages).contains(members.count) else {
            throw field.invalid("must have from 1 to \(Self.maximumLanguages) languages")
        }
        for name in members.keys.sorted() {
            guard let language = LanguageTag(name) else {
                throw field.invalid("has \"\(name.abbreviated)\", which is not a language tag such as en or zh-Hant")
            }
            guard variants[language] == nil else { throw field.invalid("has \(language) twice") }
            variants[language] = try Template(field[name], for: destination, data: context.values.forText(in: language))
            languages.append(language)
        }
        let wanted = context.defaultLanguage ?? (languages.count == 1 ? languages[0] : LanguageTag("en"))
        guard let chosen = wanted?.bestMatch(in: languages), let template = variants[chosen] else {
            throw context.defaultLanguage.map { field.invalid("has no text in the `default_language`, \($0)") }
                ?? FieldError("default_language", "is required, because `\(field.path)` has no English text")
        }
        fallback = template
        languages = [chosen] + languages.filter { $0 != chosen }
    }

    /// In every language.
    var templates: [Template] { variants.isEmpty ? [fallback] : Array(variants.values) }

    /// `nil` if the text is the same in all.
    func language(for reader: LanguageTag?) -> LanguageTag? { reader?.bestMatch(in: languages) ?? languages.first }

    func template(for reader: LanguageTag?) -> Template {
        reader?.bestMatch(in: languages).flatMap { variants[$0] } ?? fallback
    }

    func node(for reader: LanguageTag?) -> PayloadTemplate.Node { .text(template(for: reader)) }
}
