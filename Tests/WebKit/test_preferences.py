"""The preferences view."""

import pytest
from selenium.webdriver import Keys
from surface import SMALL
from test_geometry import CASES, READERS

TEXTS = {
    "en": ("Order updates", "When your order ships, and again when it is about to arrive."),
    "de": ("Versandbenachrichtigungseinstellungen", "Wenn deine Bestellung versandt wird und kurz bevor sie ankommt."),
    "ar": ("تحديثات الطلبات", "عند شحن طلبك وقبل وصوله بقليل."),
}


def preferences(*switches, language="en", **more):
    title, description = TEXTS.get(language, TEXTS["en"])
    topics = [
        {"name": f"t{number}", "title": title, "description": None if number % 2 else description, "on": on}
        for number, on in enumerate(switches)
    ]
    return {"show": "preferences", "topics": [topic | {"language": language} for topic in topics]} | more


def switches(surface):
    return surface.run("return $$('[role=switch]').map((node) => node.getAttribute('aria-checked') === 'true')")


@pytest.mark.parametrize(("phone", "reader"), CASES, ids=[f"{phone.name}-{reader}" for phone, reader in CASES])
def test_topics_can_be_read(surface, phone, reader):
    environment = READERS[reader]
    language = environment["language"]
    surface.send(
        preferences(True, False, False, language=language, blocked=True, state="offline"), phone, **environment
    )
    surface.screenshot(f"{phone.name}-{reader}-preferences")
    assert surface.problems() == []


def test_a_switch_answers_at_once_keeps_its_focus_and_follows_the_host(surface):
    surface.send(preferences(True, False))
    surface.tap("li:nth-child(2) .topic")
    assert switches(surface) == [True, True]
    surface.run("$('li:nth-child(2) .topic').focus()")
    surface.send(preferences(False, True, True))
    surface.press(Keys.SPACE)
    assert switches(surface) == [False, False, True]
    assert [(event["name"], event["on"]) for event in surface.events("choose")] == [("t1", True), ("t1", False)]


def test_each_state_says_what_it_is_and_what_can_be_done(surface):
    notices = {"ready": "nothing to choose", "loading": "Loading", "locked": "Sign in", "disabled": "available"}
    for state, words in (notices | {"offline": "No connection"}).items():
        surface.send(preferences(state=state, blocked=True), SMALL)
        assert words in surface.texts(".notice")[0]
        assert surface.problems() == []
    surface.screenshot("preferences-empty-offline")
    surface.tap(".blocked button")
    surface.tap(".more")
    assert [event["event"] for event in surface.events("settings", "refresh")] == ["settings", "refresh"]


def test_texts_stay_text_and_the_apps_words_replace_the_pages(surface):
    topics = [{"name": "a", "title": "<img src=x>"}, None, {"title": "Nameless"}]
    surface.send(preferences(topics=topics, strings={"title": "Mail"}), language="de")
    assert surface.texts("h1, .topic-title") == ["Mail", "<img src=x>"]
    assert surface.texts(".blocked button") == ["Einstellungen öffnen"]
