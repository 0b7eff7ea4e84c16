"""Email addresses, as people type them."""

import re

from realtime.runtime.refusal import Refusal

MAX_EMAIL_LENGTH = 254
# One plain address: nothing that a mail header would read as a list, a comment or an encoding.
_ADDRESS = re.compile(r"""(?!.*=\?)[^\s@<>()\[\],;:"\\]+@[\w-]+(\.[\w-]+)*""")


def normal_email(typed: str) -> str:
    return typed.replace("\ufeff", "").strip().lower()


def is_email(text: str) -> bool:
    return len(text) <= MAX_EMAIL_LENGTH and text.isprintable() and bool(_ADDRESS.fullmatch(text))


def clean_email(typed: str) -> str:
    """An address as it is kept, or a 400."""
    email = normal_email(typed)
    if not is_email(email):
        message = (
            f"An email address looks like name@example.org, in {MAX_EMAIL_LENGTH} characters "
            "at most."
        )
        raise Refusal(400, "INVALID_EMAIL", message)
    return email
