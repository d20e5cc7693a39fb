"""Playing signatures into Chromium, as the input events of a real pen, mouse or finger."""

import time

import numpy as np


class Hand:
    """Its positions are CSS pixels from the pad's corner, and its times are seconds from now."""

    def __init__(self, page):
        self._page, self._browser = page, page.context.new_cdp_session(page)
        self._start = time.time()

    def point(self, kind, x, y, t, *, pointer="pen", down=True, **details):
        event = {
            "type": f"mouse{kind}",
            "pointerType": pointer,
            "button": "left" if down else "none",
            "buttons": int(down and kind != "Released"),
            "timestamp": self._start + t,
        }
        self._browser.send("Input.dispatchMouseEvent", event | self._at(x, y) | details)

    def touch(self, kind, t, **fingers):
        """Give each finger as `a=(x, y, radius)`. For "End", those that lift."""
        points = [
            {"id": ord(name), "radiusX": radius, "radiusY": radius} | self._at(x, y)
            for name, (x, y, radius) in fingers.items()
        ]
        event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": self._start + t}
        self._browser.send("Input.dispatchTouchEvent", event)

    def sign(self, signature, pointer="pen"):
        """Write a signature across the pad, and return the positions."""
        self._start += 100
        box = self.reach()
        x, y = signature.x - signature.x.min(), signature.y.max() - signature.y
        zoom = min((box["width"] - 100) / x.max(), (box["height"] - 70) / y.max())
        x, y = 30 + zoom * x, 45 + zoom * y
        pressure = signature.pressure.clip(0.01, 1) if pointer == "pen" else np.zeros(len(x))
        for stroke in signature.strokes:
            for n in range(stroke.start, stroke.stop):
                kind = "Pressed" if n == stroke.start else "Moved"
                self.point(kind, x[n], y[n], signature.t[n], pointer=pointer, force=pressure[n])
            self.point("Released", x[n], y[n], signature.t[n], pointer=pointer)
        return x, y

    def reach(self):
        pad = self._page.locator("paraph-pad svg")
        pad.scroll_into_view_if_needed()
        self._box = pad.bounding_box()
        return self._box

    def _at(self, x, y):
        return {"x": self._box["x"] + x, "y": self._box["y"] + y}
