import gzip

from playwright.sync_api import expect


def choose(user, name, content):
    user.field("File").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_a_spreadsheet_is_mapped_checked_and_then_imported(owner):
    rows = [f"{number:064x};00{number};Zoë {number};03/04/2026;call back" for number in range(1, 31)]
    text = "\r\n".join(["Our members", "Handset;Member;Name;Joined;Notes", *rows, "broken;99;Nobody;;"])
    owner.open("people")
    owner.main.get_by_role("link", name="Import").click()
    choose(owner, "members.csv", text.encode("cp1252"))
    expect(owner.main).to_contain_text("The file has no header with a token column")

    owner.fill({"Import Handset as": "Push token"})
    expect(owner.main).to_contain_text("could have the day or the month first")
    owner.fill({"Dates": "Day first (31/12)"})
    expect(owner.region("Skipped rows")).to_contain_text("33")
    for label, target in (("Import Member as", "Person id"), ("Import Notes as", "Leave out")):
        owner.fill({label: target})
        expect(owner.main.get_by_role("button", name="Import 30 rows")).to_be_visible()
    owner.inspect("import")
    assert owner.call("GET", "/people")["people"] == []

    owner.press("Import 30 rows")
    expect(owner.main).to_contain_text("Imported 30 rows and skipped 1 row.")
    assert owner.call("GET", "/people/007")["attributes"] == {"name": "Zoë 7", "joined": "2026-04-03"}

    export = f"id,identifier,device_type,invalid_identifier\na,{'a' * 64},0,t\nb,ana@example.com,11,f\n"
    choose(owner, "users.csv.gz", gzip.compress(export.encode()))
    expect(owner.region("Columns")).to_contain_text("Recognised as an export from OneSignal.")
    expect(owner.main).to_contain_text("Other platforms: 1 email")
    owner.page.set_viewport_size({"width": 360, "height": 740})
    owner.inspect("import-narrow")

    with owner.refusals():
        choose(owner, "members.xlsx", b"PK\x03\x04")
        expect(owner.main.get_by_role("alert")).to_contain_text("save the sheet as CSV")
