"""What a player does and sees, in either browser. Elements are named by XPath."""

import time
from pathlib import Path

SCREENSHOTS = Path(__file__).parent / "screenshots"
SIZES = {"desktop": [1280, 800], "phone": [390, 844]}
WAIT_SECONDS = 30
SHOWN = """
    const found = document.evaluate(arguments[0], document, null, 7);
    const shown = Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n))
        .filter((element) => element.checkVisibility());
"""
ANIMATING = """return document.getAnimations().some(
    (one) => one.playState === "running" && one.effect.getComputedTiming().endTime < 2000)"""
TWO_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


def button(name):
    return (
        f"//button[not(@disabled)][.//text()[normalize-space()='{name}'] or @aria-label='{name}']"
    )


def field(label):
    return f"//*[@id=//label[.='{label}']/@for or @aria-label='{label}']"


def part(class_name):
    return f"//*[contains(concat(' ', @class, ' '), ' {class_name} ')]"


class Page:
    def __init__(self, engine):
        self.engine = engine

    def until(self, look, what):
        deadline = time.monotonic() + WAIT_SECONDS
        while not (found := look()):
            if time.monotonic() > deadline:
                self.save("timed-out")
                raise AssertionError(f"Waited in vain for {what}. It reads: {self.texts('//body')}")
            time.sleep(0.1)
        return found

    def texts(self, path):
        """The label, or else the text, of each match that is on show now."""
        return self.engine.run(f"{SHOWN} return shown.map(e => e.ariaLabel ?? e.innerText)", path)

    def expect(self, path, text=""):
        self.until(lambda: any(text in one for one in self.texts(path)), f"{text!r} in {path}")

    def expect_count(self, path, count):
        self.until(lambda: len(self.texts(path)) == count, f"{count} of {path}")

    def find(self, path):
        return self.until(lambda: self.engine.run(f"{SHOWN} return shown.at(-1)", path), path)

    def click(self, path):
        """Clicks the last match, which is the one on top where cards or dialogs overlap."""

        def clicked():
            try:
                self.find(path).click()
            except self.engine.REDRAWN:
                return False
            return True

        self.until(clicked, f"a click on {path}")

    def press(self, name):
        self.click(button(name))

    def fill(self, label, text):
        box = self.find(field(label))
        box.clear()
        box.send_keys(text)

    def centre(self, path):
        self.settle()
        box = self.engine.run(
            "return arguments[0].getBoundingClientRect().toJSON()", self.find(path)
        )
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def touch(self, path):
        """Clicks by position. WebKit's driver cannot work out where things on a tabletop are."""
        self.engine.drag(self.centre(path))

    def drag(self, source, target):
        start, end = self.centre(source), self.centre(target)
        self.engine.drag(start, (start[0] + 10, start[1] + 10), end)

    def settle(self):
        self.until(lambda: not self.engine.run(ANIMATING), "things to stop moving")
        self.engine.driver.execute_async_script(TWO_FRAMES)

    def resize(self, size):
        run, (width, height) = self.engine.run, SIZES[size]
        frame = run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.engine.driver.set_window_rect(width=width + frame[0], height=height + frame[1])
        self.until(lambda: run("return [innerWidth, innerHeight]") == SIZES[size], f"{size} size")

    def save(self, name):
        SCREENSHOTS.mkdir(exist_ok=True)
        (SCREENSHOTS / f"{name}-{self.engine.name}.png").write_bytes(self.engine.screenshot())

    def inspect(self, name, showing=None):
        """Saves the screen at both sizes, and checks that it fits. It ends at a phone's size."""
        for size, (width, height) in SIZES.items():
            self.resize(size)
            if showing:
                self.engine.run("arguments[0].scrollIntoView()", self.find(showing))
            self.settle()
            self.save(f"{name}-{size}")
            assert self.engine.run("return document.documentElement.scrollWidth") <= width
            dock = f"{SHOWN} return shown.map(e => e.offsetHeight + e.getBoundingClientRect().top)"
            assert all(bottom <= height + 1 for bottom in self.engine.run(dock, part("dock")))

    def take_errors(self):
        return self.engine.run(
            "const { errors } = sessionStorage; delete sessionStorage.errors; return errors ?? ''"
        )
