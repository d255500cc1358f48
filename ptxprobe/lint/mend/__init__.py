"""The edits that answer lint's findings, and never make a suite worse.

No edit fails a test that passed, turns a command off where it works, or drops an author's floor.
Where no such edit exists, a fix is only advice.

planner       chooses among the three kinds of edit:
  arch          give ptxas another `-arch`
  wording       work what a command demands into the guard that it has
  wrapping      put ptxas alone behind a new guard
dependence    says which other commands an edit would touch
alignment     lines up the backslashes afterwards
"""
