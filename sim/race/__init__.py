"""Crowds released at one instant. Each outcome must be one that some serial order gives."""
