"""Runs a bot's file in a process of its own, which is sent nothing but its seat's views.

`process` is the referee's end, and `inside` the bot's. `launcher` starts and ends the processes.
"""
