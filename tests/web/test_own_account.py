"""One's own profile: changing, downloading and deleting the account."""

import json

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import button, dialog, main, session_of, unique


def submit(page, opener, fields, confirm=None):
    if not dialog(page).is_visible():
        button(main(page), opener).click()
    for label, text in fields.items():
        dialog(page).get_by_label(label).fill(text)
    button(dialog(page), confirm or opener).click()


def test_an_account_is_changed_downloaded_and_deleted(site, visit):
    name = unique("Ann")
    email = f"{name.replace(' ', '.').lower()}@example.org"
    form = {"username": name, "email": f"old.{email}", "password": "first password"}
    ann = site.call("POST", "/api/auth/register", form) | {"isGuest": False}
    page = visit(site, f"/#/profile/{ann['playerId']}", ann, phone=True, allow="403|401")

    submit(page, "Change password", {"Present password": "oops", "New password": "second one"})
    expect(dialog(page).get_by_role("alert")).to_have_text("That is not your present password.")
    submit(page, "Change password", {"Present password": "first password"})
    expect(dialog(page)).to_be_hidden()
    submit(page, "Change email", {"Present password": "second one", "New email": email})
    expect(main(page).get_by_text(email, exact=True)).to_be_visible()
    assert_fits(page)

    with page.expect_download() as saving:
        button(page, "Download my data").click()
    assert json.loads(saving.value.path().read_text())["account"]["email"] == email

    button(page, "Delete account").click()
    assert_accessible(page)
    submit(page, "Delete account", {"Present password": "second one"}, "Delete for good")
    expect(page.get_by_role("heading", name="Your account is deleted")).to_be_visible()
    assert session_of(page) is None and name not in page.evaluate("JSON.stringify(localStorage)")
    assert site.try_call("GET", f"/api/profile/{ann['playerId']}").status_code == 404
