import enum
import json
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET, Meta

from realtime.games.arena import Arena, ArenaSettings
from realtime.games.poker import Poker, PokerSettings
from realtime.games.settings import Settings
from realtime.games.validation import MAX_ISSUES, InvalidSettings, check_settings

CASES = Path(__file__).parents[3] / "shared/contracts/table-settings-cases.json"


def issues_of(kind, raw, **options):
    with pytest.raises(InvalidSettings) as refusal:
        check_settings(kind, raw, **options)
    return [(issue.path, issue.message, issue.code) for issue in refusal.value.issues]


@pytest.mark.skipif(not CASES.exists(), reason="the recorded Zod results are not here")
def test_every_recorded_case_gives_what_zod_gave():
    cases = json.loads(CASES.read_text())
    assert cases
    for case in cases:
        kind = {"poker": PokerSettings, "arena": ArenaSettings}[case["gameType"]]
        raw = json.loads(case["settingsText"]) if "settingsText" in case else case.get("settings")
        if not {"settings", "settingsText"} & set(case):
            raw = UNSET
        try:
            result = {"parsed": check_settings(kind, raw, test_mode=True)}
        except InvalidSettings as refusal:
            result = {"issues": refusal.issues}
        expected = {key: case[key] for key in ("parsed", "issues") if key in case}
        assert msgspec.to_builtins(result) == expected, case["name"]


def test_all_faults_come_at_once_with_rules_between_fields_last():
    raw = Poker.sample_settings() | {"showHands": True, "maxPlayers": 9.5, "maxBuyIn": 3}
    assert issues_of(PokerSettings, raw | {"smallBlind": 2}) == [
        (["maxPlayers"], "Expected integer, received float", "invalid_type"),
        (["maxPlayers"], "Number must be less than or equal to 9", "too_big"),
        (["bigBlind"], "bigBlind must be greater than smallBlind", "custom"),
        (["maxBuyIn"], "maxBuyIn must be at least minBuyIn", "custom"),
        (["showHands"], "showHands requires hostedOnly", "custom"),
    ]


def test_a_field_of_the_wrong_kind_stops_rules_between_fields():
    raw = Arena.sample_settings() | {"maxBuyIn": 3, "scoreTarget": True}
    assert issues_of(ArenaSettings, raw) == [
        (["scoreTarget"], "Expected number, received boolean", "invalid_type")
    ]


@pytest.mark.parametrize(
    ("field", "value", "codes"),
    [
        ("maxBuyIn", 2**53, ["too_big"]),
        ("maxBuyIn", 1e300, ["too_big"]),
        ("maxBuyIn", float("inf"), ["invalid_type", "too_big"]),
        ("rakePercent", 10**400, ["too_big"]),
        ("turnTimeSec", 604801, ["too_big"]),
        ("turnTimeSec", 2**60, ["too_big"]),
        ("deckSeed", "x" * 1025, ["too_big"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_huge_values(field, value, codes):
    issues = issues_of(PokerSettings, Poker.sample_settings() | {field: value}, test_mode=True)
    assert [(path, code) for path, _, code in issues] == [([field], code) for code in codes]


@pytest.mark.parametrize("game", [Poker, Arena])
def test_a_deck_seed_needs_test_mode_and_is_not_public(game):
    kind, raw = game.settings_type(), game.sample_settings() | {"deckSeed": ""}
    assert issues_of(kind, raw) == [
        (["deckSeed"], "deckSeed is allowed only in test mode", "custom")
    ]
    assert check_settings(kind, raw | {"extra": 1}, test_mode=True).public() == (
        game.sample_settings()
    )


class Pace(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


class Bonus(msgspec.Struct):
    points: Annotated[int, Meta(multiple_of=5)]


class PlugIn(Settings, kw_only=True, frozen=True):
    pace: Pace = Pace.SLOW
    decks: Literal[1, 2] = 1
    jokers: Annotated[int, Meta(lt=3, description="Wild cards")] | None = None
    motto: Annotated[str, Meta(min_length=2, pattern="^[a-z]*$")] = "go"
    bonuses: Annotated[list[Bonus], Meta(max_length=2)] = []
    weights: dict[int, float] = {}
    limit: int | str = 0
    corner: tuple[int, int] = (0, 0)
    day: date | None = None
    extra: Any = None

    def __post_init__(self):
        if self.limit == 13:
            raise ValueError("13 is unlucky")

    def conflicts(self):
        if any(bonus.points > 50 for bonus in self.bonuses):
            yield "bonuses", "A bonus is at most 50"


def test_a_plug_in_gets_typed_settings():
    raw = {"pace": "fast", "decks": 2.0, "bonuses": [{"points": 5.0}], "weights": {"3": 1}}
    assert check_settings(PlugIn, raw | {"day": "2026-01-02", "jokers": None}) == PlugIn(
        pace=Pace.FAST, decks=2, bonuses=[Bonus(5)], weights={3: 1.0}, day=date(2026, 1, 2)
    )
    assert check_settings(PlugIn, UNSET) == PlugIn()
    assert check_settings(Settings, UNSET) == Settings()


@pytest.mark.parametrize(
    ("raw", "path", "message"),
    [
        (None, [], "Expected object, received null"),
        ({"pace": "x"}, ["pace"], "Expected 'slow' | 'fast', received 'x'"),
        ({"decks": True}, ["decks"], "Expected 1 | 2, received boolean"),
        ({"jokers": 3}, ["jokers"], "less than 3"),
        ({"jokers": "3"}, ["jokers"], "Expected number, received string"),
        ({"motto": "a"}, ["motto"], "at least 2 character(s)"),
        ({"motto": "AB"}, ["motto"], "must match"),
        ({"bonuses": [{"points": 5}] * 3}, ["bonuses"], "at most 2 element(s)"),
        ({"bonuses": [{"points": 7}]}, ["bonuses", 0, "points"], "multiple of 5"),
        ({"bonuses": [{}]}, ["bonuses", 0, "points"], "Required"),
        ({"bonuses": [{"points": 55}]}, ["bonuses"], "at most 50"),
        ({"weights": {"1": "x"}}, ["weights", "1"], "Expected number"),
        ({"weights": {"x": 1}}, ["weights"], "Expected `int`"),
        ({"limit": []}, ["limit"], "Invalid input"),
        ({"limit": 13}, [], "13 is unlucky"),
        ({"corner": [1]}, ["corner"], "length 2"),
        ({"corner": [1, 2**70]}, ["corner", 1], "less than or equal"),
        ({"day": "soon"}, ["day"], "date"),
        ({"extra": [float("inf")]}, ["extra", 0], "less than or equal"),
        ({"extra": json.loads("[" * 40 + "]" * 40)}, ["extra"] + [0] * 16, "at most 16 deep"),
    ],
)
def test_a_plug_in_gets_an_issue_that_names_the_cause(raw, path, message):
    ((found_path, found_message, _),) = issues_of(PlugIn, raw)
    assert found_path == path
    assert message in found_message


def test_the_number_of_issues_is_bounded():
    assert len(issues_of(PlugIn, {"bonuses": [0] * 1000})) == MAX_ISSUES


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.just("12")
any_json = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["points", "1"]), inner),
    max_leaves=4,
)


@pytest.mark.parametrize(
    ("kind", "valid"),
    [(PokerSettings, Poker.sample_settings()), (PlugIn, {})],
    ids=["poker", "own"],
)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_any_json_is_refused_or_gives_settings_that_can_be_stored(kind, valid, data):
    names = st.sampled_from(kind.__struct_encode_fields__)
    try:
        checked = check_settings(
            kind, valid | data.draw(st.dictionaries(names, any_json, max_size=2))
        )
    except InvalidSettings as refusal:
        assert refusal.issues
    else:
        assert msgspec.json.decode(msgspec.json.encode(checked), type=kind) == checked
