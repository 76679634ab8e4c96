from playwright.sync_api import expect


def test_imported_people_are_paged_searched_and_reached_by_keyboard(owner):
    rows = [f"{number:064x},p{number},Person {number}" for number in range(1, 121)]
    text = "\n".join(["token,person_id,name", *rows, f"{'f' * 64},zoe,Zoë Østby", "broken,nobody,Nobody"])
    assert owner.call("POST", "/devices/import", text)["imported"] == 121
    owner.open("people")

    people = owner.main.locator("tbody tr")
    for shown in (50, 100):
        expect(people).to_have_count(shown)
        owner.press("Show more")
    expect(people).to_have_count(121)

    owner.main.get_by_role("searchbox").fill("østby")
    expect(people).to_have_count(1)
    owner.page.keyboard.press("ArrowDown")
    owner.page.keyboard.press("Enter")
    owner.expect_title("Zoë Østby")
    owner.page.go_back()
    expect(owner.main.get_by_role("searchbox")).to_have_value("østby")

    with owner.page.expect_download() as download:
        owner.main.get_by_role("link", name="Export").click()
    assert len(download.value.path().read_text().splitlines()) == 122


def test_an_agent_revokes_a_lost_phone(owner, colleague, customers):
    agent = colleague("agent")
    agent.open("people/ana", "Ana")
    agent.region("Devices").get_by_role("button", name="Revoke").click()
    agent.press("Revoke", agent.dialog)
    expect(agent.region("Devices")).to_contain_text("Revoked")


def test_the_palette_leads_to_pages_and_people(owner, customers):
    owner.open("overview", "Overview")
    for typed, title in (("audit", "Audit log"), ("ben@example", "People")):
        owner.page.keyboard.press("Control+k")
        owner.page.keyboard.type(typed)
        owner.page.keyboard.press("Enter")
        owner.expect_title(title)
    expect(owner.main.locator("tbody tr")).to_have_count(1)
