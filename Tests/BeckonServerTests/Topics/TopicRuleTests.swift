import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct TopicRuleTests {
    @Test func readerGetsTheNearestLanguageOrElseTheDefault() throws {
        let title: JSONValue = ["de": "Angebote", "zh-Hant": "優惠", "pt_BR": "Ofertas"]
        let texts = try TopicTexts(JSONField(["title": title, "description": "{{ as is }}", "default_language": "de"]))
        let titles = ["zh-TW", "pt", "fr", "zh-Hans"].map { texts.title.text(for: LanguageTag($0)) }
        #expect(titles == ["優惠", "Ofertas", "Angebote", "Angebote"])
        #expect(texts.description?.text(for: LanguageTag("de")) == "{{ as is }}")
        #expect(try TopicTexts(JSONField(texts.json)).json == texts.json)
    }

    @Test(
        arguments: [
            ([:], "`title` must be a string"),
            (["title": ""], "`title` must not be empty"),
            (["title": [:]], "from 1 to 100 languages"),
            (["title": ["en": 7]], "`title.en` must be a string"),
            (["title": ["english!": "A"]], "is not a language tag"),
            (["title": ["pt-BR": "A", "pt_br": "B"]], "has pt-BR twice"),
            (["title": ["de": "A", "fr": "B"]], "no text in the `default_language`, en"),
            (["title": "A", "description": .string(String(repeating: "é", count: 501))], "the limit is 1000"),
        ] as [(JSONValue, String)])
    func badTextIsRefusedByName(body: JSONValue, cause: String) {
        let error = #expect(throws: FieldError.self) { try TopicTexts(JSONField(body)) }
        #expect(error?.description.contains(cause) == true)
    }

    @Test func laterChoiceHoldsButAnImportOnlyTakesBackItsOwnOptIn() {
        func choice(_ isOn: Bool, _ source: TopicChoice.Source, at time: Int64) -> TopicChoice {
            TopicChoice(isOn: isOn, at: Timestamp(milliseconds: time), source: source)
        }
        #expect(choice(true, .api, at: 2).replaces(choice(false, .sdk, at: 2)))
        #expect(!choice(true, .api, at: 1).replaces(choice(false, .sdk, at: 2)))
        #expect(!choice(true, .import, at: 3).replaces(choice(false, .sdk, at: 2)))
        #expect(!choice(true, .import, at: 3).replaces(choice(false, .import, at: 2)))
        #expect(!choice(true, .import, at: 3).replaces(choice(true, .import, at: 2)))
        #expect(choice(false, .import, at: 3).replaces(choice(true, .import, at: 2)))
        // What a person said while the import was still to come is worth more than its guess at a time.
        #expect(choice(false, .sdk, at: 1).replaces(choice(true, .import, at: 2)))
    }
}
