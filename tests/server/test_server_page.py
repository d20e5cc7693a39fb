"""The signing page in Chromium. With PARAPH_SCREENSHOTS set to a folder, each state is saved."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from server.playing import Hand
from store.kit import ANA, BEN, STRANGER, signatures

from paraph.synthesis import Writer


class Visitor:
    def __init__(self, page):
        self.page, self.hand = page, Hand(page)

    def choose(self, mode, name=None):
        self.page.get_by_role("radio", name=mode).check()
        if name:
            self.page.get_by_label("Your name").fill(name)

    def submit(self, seed, number):
        self.hand.sign(Writer(seed).sign(number, rate=50))
        self.press()

    def press(self):
        self.page.locator("#submit").press("Enter")
        expect(self.page.locator("#signing")).not_to_have_attribute("aria-busy", "true")

    def sees(self, headline, state):
        expect(self.page.locator("#headline")).to_contain_text(headline)
        self.look(state)

    def look(self, state):
        usual = self.page.viewport_size
        for device, width in (("phone", 360), ("desktop", usual["width"])):
            self.page.set_viewport_size(usual | {"width": width})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width
            if folder := os.environ.get("PARAPH_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{device}-{state}.png"), full_page=True)


@pytest.fixture
def visitor(page, service):
    page.goto(service.link)
    expect(page.get_by_label("Your name")).to_be_focused()
    return Visitor(page)


def test_a_person_enrols_and_is_accepted_found_and_not_imitated(visitor, page, service):
    name = "Zoë <img src=x> ../李"
    assert "paraph_" not in page.url
    visitor.look("start")
    visitor.choose("Enrol", name)
    for seed, number in ((ANA, 0), (STRANGER, 0), (ANA, 1)):
        visitor.submit(seed, number)
    visitor.hand.sign(Writer(ANA).sign(2, rate=50))
    visitor.look("enrolling")
    visitor.press()
    visitor.submit(ANA, 3)
    visitor.sees("Please sign once more", "refused")
    expect(page.locator("#explanation")).to_contain_text("taken out: it does not look like")
    visitor.submit(ANA, 4)
    visitor.sees(f"{name}\u2069 is enrolled", "enrolled")
    assert page.locator("main img").count() == 0

    visitor.submit(ANA, 5)
    visitor.sees("Accepted", "accepted")
    visitor.submit(ANA, 5)
    visitor.sees("Rejected as a copy", "replay")
    visitor.submit(STRANGER, 1)
    visitor.sees("Rejected", "rejected")
    expect(page.locator("#explanation")).to_contain_text("does not match")

    service.client.enroll("Ben", signatures(BEN, 5)).raise_for_status()
    visitor.choose("Who am I?")
    visitor.submit(ANA, 6)
    visitor.sees(f"You look like \u2068{name}", "found")
    visitor.submit(STRANGER, 2)
    visitor.sees("Nobody found", "nobody")
    assert "paraph_" not in service.log
    assert "Zo" not in service.log


def test_each_mishap_is_put_into_words(visitor, page, service):
    service.client.enroll("cy", signatures(7, 3)).raise_for_status()
    visitor.choose("Verify", "nobody")
    visitor.press()
    visitor.sees("Sign in the box first", "empty")
    visitor.submit(STRANGER, 0)
    visitor.sees("is not enrolled", "unknown")
    visitor.choose("Enrol", "cy")
    visitor.press()
    visitor.sees("is already enrolled", "taken")
    for other in signatures(STRANGER, 5):
        service.client.verify("cy", other)
    visitor.choose("Verify")
    visitor.press()
    visitor.sees("Locked", "locked")
    page.locator("paraph-pad").click()
    visitor.press()
    expect(page.locator("#explanation")).to_contain_text("too slight")
    visitor.look("too-short")
    page.context.set_offline(True)
    page.locator("paraph-pad").click()
    visitor.press()
    expect(page.locator("#explanation")).to_contain_text("does not answer")
    visitor.look("offline")


def test_a_key_that_gets_no_candidates_is_not_told_that_nobody_is_enrolled(page, service):
    key = service.client.post("/v1/keys", json={"scopes": ["identify"]}).json()["secret"]
    page.goto(f"{service.url}/#{key}")
    visitor = Visitor(page)
    visitor.choose("Who am I?")
    visitor.submit(STRANGER, 2)
    expect(page.locator("#explanation")).to_have_text("No enrolled writer is close enough.")


def test_the_keyboard_reaches_everything_from_a_link_with_no_key(page, service):
    visitor, keyboard = Visitor(page), page.keyboard
    page.goto(service.url)
    expect(page.get_by_label("API key")).to_be_focused()
    visitor.look("no-key")
    keyboard.type("wrong\n")
    visitor.sees("That key does not work", "wrong-key")
    keyboard.type(service.key + "\n")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.locator("paraph-pad").click()
    page.get_by_label("Your name").fill("di")
    keyboard.press("Enter")
    expect(page.get_by_role("button", name="Remove signature 1")).to_be_visible()
    for name in ("Clear", "Remove signature 1"):
        keyboard.press("Tab")
        expect(page.get_by_role("button", name=name)).to_be_focused()
    keyboard.press("Enter")
    expect(page.get_by_role("button", name="Add signature")).to_be_focused()
    expect(page.locator("#slots button")).to_have_count(0)
    for press in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowRight"):
        keyboard.press(press)
    expect(page.locator("#submit")).to_have_text("Verify")
