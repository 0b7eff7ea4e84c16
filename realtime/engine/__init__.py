"""Runs tables: stores each change, applies its effects, sends it, and keeps the timers."""
