import pytest

# Ten bots' moves of a second each, and then the player's turn.
QUEUE = """async (secondsOnClock) => {
  const { pacer } = await import("/app/table/pacer.js");
  const start = Date.now();
  const deadline = secondsOnClock && new Date(start + secondsOnClock * 1000).toISOString();
  window.shownAt = [];
  const scenes = pacer(() => shownAt.push(Date.now() - start), () => {});
  scenes.add([{ view: {} }, ...Array(9).fill({ view: {}, lead: 1000 })]);
  scenes.add([{ view: { prompt: { deadline } }, lead: 1000 }]);
}"""


@pytest.mark.parametrize(("seconds_on_clock", "gap_ms"), [(None, 1000), (10, 200)])
def test_moves_are_spread_evenly_over_a_fifth_of_the_clock_at_most(
    site, open_page, seconds_on_clock, gap_ms
):
    page = open_page(f"{site.url}/config.js")
    page.clock.install(time=0)
    page.clock.pause_at(600)
    page.evaluate(QUEUE, seconds_on_clock)
    page.clock.run_for(20_000)
    assert page.evaluate("shownAt") == pytest.approx([gap_ms * step for step in range(11)], abs=20)
