import json

from playwright.sync_api import expect


def test_an_owner_declares_an_attribute_and_edits_a_person(owner, colleague, customers):
    owner.open("attributes", "Attributes")
    owner.press("Declare an attribute")
    owner.answer({"Name": "points", "Type": "Number", "Server-only": True}, "Save")
    expect(owner.main.get_by_role("row", name="points")).to_contain_text("NumberServer-only")

    owner.open("people/ana", "Ana")
    owner.press("Set an attribute")
    with owner.refusals():
        owner.answer({"Name": "points", "Value": "many"}, "Save")
        expect(owner.dialog).to_contain_text("must be a number")
    owner.answer({"Value": "12"}, "Save")
    owner.press("Change email")
    owner.answer({"Value": ""}, "Save")
    for tag in ("<b>vip</b>", "beta"):
        owner.press("Add a tag")
        owner.answer({"Tag": tag}, "Add tag")
    owner.press("Remove beta")
    expect(owner.region("Profile").get_by_role("listitem")).to_have_text(["<b>vip</b>"])

    owner.press("Change ID")
    with owner.refusals():
        owner.answer({"Your ID": "ben"}, "Change ID")
        expect(owner.dialog).to_contain_text("two known people never merge")
    owner.answer({"Your ID": "007"}, "Change ID")
    expect(owner.region("Profile")).to_contain_text("007")
    assert owner.call("GET", "/people/007")["attributes"] == {"first_name": "Ana", "points": 12}
    owner.inspect("person-edited")

    viewer = colleague("viewer")
    viewer.open("people/007", "Ana")
    expect(viewer.region("Profile")).to_contain_text("<b>vip</b>")
    for card in ("Profile", "Attributes", "Their data"):
        expect(viewer.region(card).get_by_role("button")).to_have_count(0)


def test_an_owner_exports_and_erases_a_person_and_sets_retention(owner, customers):
    owner.open("people/ana", "Ana")
    with owner.page.expect_download() as download:
        owner.region("Their data").get_by_role("link", name="Export").click()
    assert json.loads(download.value.path().read_text())["attributes"]["email"] == "ana@example.com"

    owner.press("Erase")
    owner.press("Erase for good", owner.dialog)
    owner.inspect("person-erasing")
    assert owner.call("GET", "/people/ana")["person_id"] == "ana"
    owner.answer({"Type “erase” to go on": "erase"}, "Erase for good")
    owner.expect_title("People")
    expect(owner.main.locator("tbody tr")).to_have_count(2)

    owner.open("settings", "Settings")
    owner.fill({"Days to keep events": "30"})
    owner.press("Save retention")
    expect(owner.dialog).to_contain_text("All events older than 30 days are deleted")
    owner.press("Save and delete", owner.dialog)
    expect(owner.dialog).to_have_count(0)
    retention = owner.call("GET", "/retention")
    assert (retention["events_days"], retention["outcomes_days"]) == (30, None)

    owner.open("audit", "Audit log")
    for line in ("Changed retention", "Erased person", "Exported person"):
        expect(owner.main).to_contain_text(line)
