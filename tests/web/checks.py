"""What must hold on any screen."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """axe-core finds no serious or critical fault."""
    faults = [
        f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not faults, "\n\n".join(faults)


def assert_fits(page):
    """Nothing scrolls sideways."""
    excess = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.evaluate(excess) <= 0
