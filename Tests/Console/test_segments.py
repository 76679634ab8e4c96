from playwright.sync_api import expect


def conditions(console):
    return console.main.get_by_role("group", name="Condition", exact=True)


def test_a_marketer_builds_a_segment_while_it_is_counted(owner, colleague, customers):
    views = [("ana", 80), ("ana", 90), ("ben", 60), ("ben", 5), ("cy", 70), ("cy", 75)]
    events = [{"person_id": name, "name": "viewed", "properties": {"price": price}} for name, price in views]
    owner.call("POST", "/events", {"events": [*events, {"person_id": "cy", "name": "purchased"}]})
    marketer = colleague("marketer")
    size = marketer.region("Who is in it")
    marketer.open("segments", "Segments")
    marketer.main.get_by_role("link", name="New segment").click()
    expect(size).to_contain_text("3 people")

    marketer.press("Add condition")
    expect(size).to_contain_text("Finish each condition")
    viewed = conditions(marketer).last
    marketer.fill({"Kind": "Event", "Event": "viewed", "Fewest times": "2"}, viewed)
    marketer.press("Add property", viewed)
    marketer.fill({"Property": "price", "Comparison": "is more than", "Value": "50"}, viewed)
    expect(size).to_contain_text("2 people")

    marketer.press("Add group")
    group = marketer.main.get_by_role("group", name="Group")
    marketer.fill({"Match": "none", "Kind": "Event", "Event": "purchased", "When": "at any time"}, group)
    expect(size).to_contain_text("1 person")
    expect(size.get_by_role("link")).to_have_text(["Anaana"])

    marketer.press("Add condition", group)
    device = conditions(marketer).last
    with marketer.refusals():
        marketer.fill({"Kind": "Device", "Fact": "App version", "Comparison": "is less than", "Value": "new"}, device)
        expect(device).to_contain_text("This must be a version")
    marketer.fill({"Value": "2.10"}, device)
    expect(size).to_contain_text("1 person")
    expect(device).not_to_contain_text("This must")

    marketer.fill({"Name": "Window shoppers"})
    marketer.press("Save")
    marketer.expect_title("Window shoppers")
    [segment] = owner.call("GET", "/segments")["segments"]
    costly = {"property": "price", "is": "greater", "value": 50}
    assert segment["rule"] == {
        "all": [
            {"event": "viewed", "at_least": 2, "within": 30 * 86400, "where": [costly]},
            {"not": {"any": [{"event": "purchased"}, {"device": "app_version", "is": "less", "value": "2.10"}]}},
        ]
    }
    expect(size).to_contain_text("1 person")
    marketer.inspect("segment")

    marketer.press("List people")
    expect(marketer.dialog.locator("tbody tr")).to_have_count(1)
    marketer.press("Close", marketer.dialog)
    marketer.press("Delete")
    marketer.press("Delete", marketer.dialog)
    expect(marketer.main).to_contain_text("No segments yet")


def test_a_rule_from_the_api_is_shown_and_saved_unchanged(owner, colleague, customers):
    parts = [
        {"attribute": "zip", "is": "one_of", "value": ["007", "7", 7, "a, b", True]},
        {"not": {"attribute": "renews", "is": "less", "value": {"hours_from_now": 12}}},
        {"attribute": "born", "is": "equal", "value": "1990-03-05"},
        {"person": "created_at", "is": "greater", "value": {"days_from_now": -7}},
        {"device": "status", "is": "one_of", "value": ["active", "no_token"]},
        {"event": "viewed", "at_least": 1, "at_most": 3, "since": "2026-01-01T00:00:00Z"},
        {"not": {"tag": "<b>staff</b>"}},
    ]
    segment = owner.call("POST", "/segments", {"name": "Mixed", "rule": {"any": parts}})
    owner.page.emulate_media(color_scheme="dark")
    owner.open(f"segments/{segment['id']}", "Mixed")
    expect(owner.region("Who is in it")).to_contain_text("3 people")
    owner.inspect("segment-dark")
    values = owner.field("Values", conditions(owner).first)
    values.fill(values.input_value() + " ")
    owner.fill({"Name": "Renamed"})
    owner.press("Save")
    owner.expect_title("Renamed")
    assert owner.call("GET", f"/segments/{segment['id']}")["rule"] == {"any": parts}

    viewer = colleague("viewer")
    viewer.page.set_viewport_size({"width": 360, "height": 740})
    viewer.open("segments", "Segments")
    viewer.main.get_by_role("link", name="Renamed").click()
    expect(viewer.region("Who is in it")).to_contain_text("3 people")
    expect(viewer.field("Tag")).to_be_disabled()
    viewer.inspect("segment-narrow")
