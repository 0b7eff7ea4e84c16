"""What must hold on any screen."""

from itertools import combinations

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """axe-core finds no serious or critical fault."""
    # Its preloading would copy imported style sheets inline, which the pages' policy forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    faults = [
        f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
        for violation in Axe().run(page, options=options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not faults, "\n\n".join(faults)


def assert_fits(page):
    """Nothing scrolls sideways."""
    excess = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.evaluate(excess) <= 0


def assert_laid_out(page):
    """On the felt, no seat covers another or the middle, and the whole dock is on screen."""
    assert_fits(page)
    parts = page.locator(".seat, .middle, .dock, .score-strip > div")
    boxes = parts.evaluate_all(
        "all => all.map(e => ({name: e.className, ...e.getBoundingClientRect().toJSON()}))"
    )
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert across < 1 or down < 1, f"{one['name']} overlaps {other['name']}"
    assert max(box["bottom"] for box in boxes) <= page.viewport_size["height"]
