from playwright.sync_api import expect
from test_phone import Phone


def test_a_marketer_defines_a_topic_and_an_agent_records_a_choice(owner, colleague, customers):
    marketer = colleague("marketer")
    marketer.open("topics", "Topics")
    marketer.press("New topic")
    marketer.fill({"Name": "offers", "Title": "Offers", "Description": "<b>Weekly</b>"}, marketer.dialog)
    marketer.press("Add a language", marketer.dialog)
    translation = marketer.dialog.get_by_role("group", name="Translation")
    marketer.fill({"Language": "de", "Title": "ä" * 101}, translation)
    with marketer.refusals():
        marketer.press("Create topic", marketer.dialog)
        expect(translation).to_contain_text("the limit is 200")
        marketer.inspect("topic-editor")
        marketer.fill({"Title": "Angebote"}, translation)
        marketer.press("Create topic", marketer.dialog)
        expect(marketer.main.locator("tbody tr")).to_contain_text("<b>Weekly</b>")
    marketer.inspect("topics")

    marketer.press("New topic")
    marketer.answer({"Name": "offers", "Title": "Other"}, "Create topic")
    expect(marketer.dialog).to_contain_text("There is a topic named offers already.")
    marketer.press("Cancel", marketer.dialog)
    marketer.press("Edit offers")
    marketer.fill({"Marketing": False}, marketer.dialog)
    expect(marketer.dialog).to_contain_text("without having opted in")
    marketer.answer({"Marketing": True}, "Save")
    marketer.press("Archive offers")
    marketer.press("Archive", marketer.dialog)
    marketer.press("Restore offers")
    expect(marketer.main.locator("tbody tr")).to_contain_text("Opt-in")
    assert marketer.call("GET", "/topics/offers")["title"] == {"en": "Offers", "de": "Angebote"}

    agent = colleague("agent", "Ada Sample")
    agent.page.set_viewport_size({"width": 360, "height": 740})
    agent.page.emulate_media(color_scheme="dark")
    agent.open("people/ana", "Ana")
    expect(agent.region("Topics")).to_contain_text("They have not chosen")
    agent.press("Turn on Offers")
    agent.press("Turn on", agent.dialog)
    expect(agent.region("Topics")).to_contain_text("In the console")
    agent.press("History of their choices")
    expect(agent.dialog.locator("tbody tr")).to_have_count(1)
    agent.inspect("person-choices")


def test_the_demos_phone_shows_topics_and_follows_the_console(open_demo):
    phone = Phone(open_demo())
    expect(phone.console.field("Language", phone.element)).not_to_have_value("")
    phone.reset()
    phone.console.open("people/ana", "Ana")
    phone.set({"Front": True})
    phone.press("Topics")
    offers = phone.element.get_by_title("Preferences").content_frame.get_by_role("switch", name="Offers")
    expect(offers).not_to_be_checked()
    offers.click()
    expect(phone.console.region("Topics")).to_contain_text("In the app")
    phone.console.inspect("phone-topics")

    phone.console.press("Turn off Offers")
    phone.console.press("Turn off", phone.console.dialog)
    expect(offers).not_to_be_checked()
    phone.press("Shop")
