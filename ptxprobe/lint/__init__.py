"""Judge the guards of lit tests against the atlas, and mend them. No tool is run.

script_lines, branches, shell    a test's directives, their `%if`s and their commands
dataflow, workspace, cases       which commands reach ptxas, with what, and under which guards
demand, conditions, intent       where a command can work, and where its guards let it run
rules, low_isa, march            the findings
mend/                            the edits that answer them
files, batch                     all of that for one file, and for many
"""
