"""The edits that answer lint's findings, and never make a suite worse.

No edit fails a test that passed, turns a command off where it works, or drops an author's floor.
Where no such edit exists, a fix is only advice.

renaming      the fix for a wrong name
planner       the fix for a command that fails, from three kinds of edit:
  arch          give ptxas another `-arch`
  narrowing     work what the command demands into its guard, in the words of `wording`
  wrapping      put ptxas alone behind a new guard
dependence    says which other commands an edit would touch
alignment     lines up the backslashes afterwards
"""
