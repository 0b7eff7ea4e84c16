"""Accounts, sessions, tokens, friends and wallets."""
