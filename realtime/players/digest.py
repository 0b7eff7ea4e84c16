"""What is stored in place of a secret."""

from hashlib import sha256


def digest(secret: str) -> str:
    """A quick hash is enough for a random secret: there is nothing to guess."""
    return sha256(secret.encode()).hexdigest()[:32]


def token_digest(typed: str) -> str:
    """The digest of a UUID that may have been pasted with spaces or in capitals."""
    return digest(typed.strip().lower())
