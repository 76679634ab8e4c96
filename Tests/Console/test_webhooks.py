"""Webhooks, and keys with scopes."""

import json
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(b"<b>thanks</b>")

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as started:
        started.bodies, started.status = [], 200
        threading.Thread(target=started.serve_forever, daemon=True).start()
        yield started
        started.shutdown()


@pytest.mark.parametrize("server", [["--allow-webhooks-to", "127.0.0.1"]], indirect=True)
def test_a_webhook_is_made_tested_mended_and_deleted(owner, customers, receiver):
    owner.open("webhooks", "Webhooks")
    expect(owner.main).to_contain_text("No webhooks yet")
    owner.press("New webhook")
    with owner.refusals():
        owner.answer({"URL": f"ftp://127.0.0.1:{receiver.server_port}/"}, "Create webhook")
        expect(owner.dialog).to_contain_text("must be an https or http URL")
    owner.inspect("webhook-form")
    url = f"http://127.0.0.1:{receiver.server_port}/beckon"
    owner.answer({"URL": url, "Name": "Warehouse", "Events": False}, "Create webhook")
    expect(owner.dialog.locator("pre")).to_contain_text("whsec_")
    owner.press("Done", owner.dialog)
    owner.main.get_by_role("link", name="Warehouse").click()
    expect(owner.region("Settings")).to_contain_text("Accepted pushes, Failed pushes, Skipped devices")

    owner.press("Send a test")
    expect(owner.dialog).to_contain_text("Answered 200")
    expect(owner.dialog).to_contain_text("<b>thanks</b>")
    owner.press("Close", owner.dialog)

    # Cy has no first name, so is skipped. The receiver's 410 turns the webhook off, and keeps the delivery.
    receiver.status = 410
    inbox = {"subject": "Hello, {{ first_name }}", "content": "News"}
    owner.call("POST", "/messages", {"to": {"people": ["ana", "cy"]}, "inbox": inbox})
    expect(owner.main).to_contain_text("its server answered 410 Gone")
    owner.inspect("webhook")
    owner.region("Deliveries").get_by_role("button", name="Skipped devices").click()
    expect(owner.dialog).to_contain_text('"person_id": "cy"')
    owner.inspect("webhook-delivery")
    owner.press("Close", owner.dialog)
    owner.page.set_viewport_size({"width": 360, "height": 740})
    owner.page.emulate_media(color_scheme="dark")
    owner.inspect("narrow-webhook")

    receiver.status = 200
    owner.press("Turn on")
    expect(owner.region("Deliveries").get_by_role("cell", name="Delivered")).to_have_count(2)
    assert [body["type"] for body in receiver.bodies] == ["webhook.test", "outcome.skipped", "outcome.skipped"]
    owner.press("Delete")
    owner.press("Delete", owner.dialog)
    expect(owner.main).to_contain_text("No webhooks yet")


def test_a_key_is_limited_to_what_was_chosen(owner):
    owner.open("keys", "Keys")
    owner.press("New key")
    owner.fill({"Name": "Orders", "Limit what it may do": True, "Messages": "Read and send"}, owner.dialog)
    owner.inspect("key-scopes")
    owner.answer({"Events": "Post"}, "Create key")
    key = owner.dialog.locator("pre").inner_text()
    owner.press("Done", owner.dialog)
    expect(owner.main.get_by_role("row", name="Orders")).to_contain_text("messages:write, events:write")

    def status(path):
        request = urllib.request.Request(f"{owner.url}/v1/apps/{owner.app}{path}")
        request.add_header("Authorization", f"Bearer {key}")
        try:
            return urllib.request.urlopen(request).status
        except urllib.error.HTTPError as error:
            return error.code

    assert (status("/messages"), status("/people")) == (200, 403)
