"""`<paraph-pad>` in Chromium, in a form on somebody else's page."""

import numpy as np
import pytest
from server.playing import Hand

import paraph
from paraph.server.app import STATIC
from paraph.synthesis import Writer

SITE = """<!doctype html><script type="module" src="paraph-pad.js"></script>
<form style="margin: 300px 70px 900px"><paraph-pad name="ink" required></paraph-pad></form>"""


@pytest.fixture
def hand(page):
    page.route("**/site", lambda route: route.fulfill(body=SITE, content_type="text/html"))
    page.route("**/paraph-pad.js", lambda route: route.fulfill(path=STATIC / "paraph-pad.js"))
    page.goto("http://127.0.0.1:8000/site")  # Answered above, so nothing is sent.
    page.evaluate("scrollTo(0, 200)")
    hand = Hand(page)
    hand.reach()
    return hand


def submitted(page):
    return paraph.loads(page.evaluate("new FormData(document.forms[0]).get('ink')"))


def stroke(hand, xs, t=0, **details):
    for n, x in enumerate(xs):
        hand.point("Moved" if n else "Pressed", x, 100, t + n / 100, **details)
    hand.point("Released", x, 100, t + n / 100, **details)


def test_a_pen_is_recorded_whole_with_its_own_clock(page, hand):
    written = Writer(1).sign(0, rate=50)
    x, y = hand.sign(written)
    read = submitted(page)
    assert np.allclose([read.x, -read.y], [x, y], atol=0.01)
    assert np.allclose(read.t, written.t - written.t[0], atol=0.0003)
    assert np.allclose(read.pressure, written.pressure.clip(0.01, 1), atol=0.002)
    assert read.stroke.tolist() == written.stroke.tolist()
    assert (read.device, dict(read.channels)) == ("paraph-pad pen", {})


def test_hover_is_kept_apart_and_tilt_rides_along(page, hand):
    hand.point("Moved", 5, 50, 0, down=False)
    stroke(hand, [10, 20], 1, tiltX=30)
    hand.point("Moved", 25, 90, 1.1, down=False)
    stroke(hand, [30], 1.2, tiltX=30)
    read = submitted(page)
    assert (read.x.tolist(), read.stroke.tolist()) == ([10, 20, 30], [0, 0, 1])
    assert (read.air.x.tolist(), read.air.before.tolist()) == ([25], [2])
    assert read.channels["altitude"].tolist() == [60] * 3


def test_a_mouse_has_no_pressure_and_may_leave_the_pad(page, hand):
    hand.point("Moved", 5, 50, 0, pointer="mouse", down=False)
    stroke(hand, [20, 5, -20, 10], pointer="mouse")
    read = submitted(page)
    assert (read.x.tolist(), read.pressure, read.air) == ([20, 5, -20, 10], None, None)


@pytest.mark.parametrize(
    ("listed", "expected"),
    [("[at(11), at(11), at(12), at(13)]", [10, 11, 12, 13]), ("[]", [10, 13]), ("null", [10, 13])],
)
def test_coalesced_events_stand_in_for_their_parent_where_there_are_any(
    page, hand, listed, expected
):
    hand.point("Pressed", 10, 100, 0)
    page.evaluate(f"""() => {{
      const surface = document.querySelector("paraph-pad").shadowRoot.querySelector("svg");
      const {{ left, top }} = surface.getBoundingClientRect();
      const at = (x) => ({{ clientX: left + x, clientY: top + 100, timeStamp: 1e9, pressure: 0 }});
      addEventListener("pointermove", (event) => {{
        const list = {listed};
        event.getCoalescedEvents = list ? () => list : undefined;
      }}, true);
    }}""")
    hand.point("Moved", 13, 100, 0.01)
    hand.point("Released", 13, 100, 0.02)
    assert submitted(page).x.tolist() == expected


def test_a_palm_leaves_no_ink_before_during_or_after_the_pen(page, hand):
    hand.touch("Start", 0, a=(300, 150, 20))
    hand.touch("Move", 0.1, a=(340, 150, 20))
    stroke(hand, [10, 20], 0.2)
    hand.touch("Move", 0.3, a=(380, 150, 20))
    hand.touch("End", 0.4)
    hand.touch("Start", 0.5, a=(300, 150, 20))
    stroke(hand, [30, 40], 0.6)
    hand.touch("End", 0.7)
    assert submitted(page).x.tolist() == [10, 20, 30, 40]


@pytest.mark.parametrize("palm", [20, 90])
def test_a_finger_writes_beside_a_resting_palm_and_the_page_stays_still(page, hand, palm):
    resting = {"a": (300, 150, palm)}
    hand.touch("Start", 0, **resting)
    hand.touch("Start", 0.1, **resting, b=(50, 180, 10))
    for n in (1, 2, 3):
        hand.touch("Move", 0.1 + n / 50, **resting, b=(50, 180 - 40 * n, 10))
    hand.touch("Start", 0.2, **resting, b=(50, 60, 10), c=(400, 100, 10))
    hand.touch("Cancel", 0.3)
    page.wait_for_function("document.forms[0].checkValidity()")
    read = submitted(page)
    assert (read.y.tolist(), read.pressure) == ([-180, -140, -100, -60], None)
    assert page.evaluate("scrollY") == 200


def test_it_is_required_cleared_reset_and_disabled_like_any_field(page, hand):
    def valid():
        return page.evaluate("document.forms[0].checkValidity()")

    assert not valid()
    for clear in (
        page.get_by_role("button").click,
        lambda: page.evaluate("document.forms[0].reset()"),
    ):
        stroke(hand, [10, 20])
        assert valid()
        clear()
        assert not valid()
    page.evaluate("document.querySelector('paraph-pad').toggleAttribute('disabled')")
    stroke(hand, [10, 20])
    assert page.evaluate("document.querySelector('paraph-pad').value") == ""


def test_ink_stays_in_view_when_the_pad_narrows_and_further_strokes_join_it(page, hand):
    wide = hand.reach()["width"] - 20
    stroke(hand, [10, wide])
    page.evaluate("document.forms[0].style.width = '200px'")
    page.wait_for_selector("paraph-pad g:not([transform='scale(1)'])", state="attached")
    pad, ink = hand.reach(), page.locator("paraph-pad g").bounding_box()
    assert pad["width"] / 2 < ink["width"] < ink["x"] + ink["width"] - pad["x"] < pad["width"]

    stroke(hand, [190], 1)  # Beside the first stroke's end, as it is now shown.
    assert submitted(page).x.tolist() == pytest.approx([10, wide, wide], rel=0.05)
    page.get_by_role("button").click()
    stroke(hand, [190], 2)
    assert submitted(page).x.tolist() == [190]
