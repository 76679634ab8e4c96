import BeckonWire
import Testing

@testable import BeckonServer

@Suite struct EventTemplateTests {
    private static let event: JSONValue = [
        "total": 1234.5, "price": "19.9", "currency": "usd", "at": "2026-12-24T23:30:00Z", "day": "2026-12-24",
        "basket": ["first": "Tea"],
    ]

    /// With every kind of space made plain, as ICU's choice of them varies.
    private func fill(_ text: JSONValue, on device: String) throws -> String {
        let message: JSONValue = ["event": Self.event, "locale": device.json, "time_zone": "Europe/Berlin"]
        let template = try LocalizedText(JSONField(text, path: "body"), in: .init(of: JSONField(message)))
        let filled = try TextFiller(language: LanguageTag(device), showsGaps: true).fill(template)
        return String(filled.map { $0.isWhitespace ? " " : $0 })
    }

    @Test(arguments: [
        ("{{ event.total | number }}", "en-US", "1,234.5"), ("{{ event.total | number: 2 }}", "de-DE", "1.234,50"),
        ("{{ event.total | currency: 'EUR' }}", "de-DE", "1.234,50 €"),
        ("{{ event.price | currency: event.currency }}", "en-US", "$19.90"),
        ("{{ event.at | date }}", "de-DE", "25. Dezember 2026"), ("{{ event.at | time }}", "en-US", "12:30 AM"),
        ("{{ event.day | date }}", "en-GB", "24 December 2026"), ("{{ event.basket.first }}", "en", "Tea"),
        ("{{ event.basket | number | default: 'some' }}", "en", "some"),
        ("{{ event.day | time }}", "en", "{{ event.day }}"),
    ])
    func valuesAreWrittenAsTheReaderWould(template: String, device: String, expected: String) throws {
        #expect(try fill(template.json, on: device) == expected)
    }

    @Test func aTextInAnotherLanguageKeepsItsOwnMonths() throws {
        let text: JSONValue = ["en": "{{ event.day | date }}", "fr": "{{ event.day | date }}"]
        #expect(try fill(text, on: "de-DE") == "December 24, 2026")
        #expect(try fill(text, on: "fr-CA") == "24 décembre 2026")
    }

    @Test(arguments: [
        "{{ event.total | currency }}", "{{ event.total | currency: 'euros' }}", "{{ event.total | number: x }}",
        "{{ age | number }}",
    ])
    func aBadFilterIsRefused(template: String) {
        #expect(throws: FieldError.self) { try fill(template.json, on: "en") }
    }
}
