import BeckonWire

extension Backend {
    /// Some ways to divide the sample shop's customers.
    func defineSampleSegments() async throws {
        let month = (30 * 86_400).json
        let segments: KeyValuePairs<String, [JSONValue]> = [
            "German speakers": [["device": "language", "is": "equal", "value": "de"]],
            "Gold members who opened a push": [
                ["attribute": "tier", "is": "equal", "value": "gold"],
                ["event": "beckon.push_opened", "within": month],
            ],
            "Filled a basket, did not order": [
                ["event": "added_to_basket", "within": month], ["not": ["event": "order_placed", "within": month]],
            ],
        ]
        for (name, conditions) in segments {
            try await call("POST", "/segments", ["name": name.json, "rule": ["all": conditions.json]])
        }
    }
}
