"""Judge the guards of lit tests against the atlas, and mend them. No tool is run.

script → branches → commands → cases     what a test asks of ptxas, and under which guards
needs, conditions                        where a command can work, and where a guard holds
rules, mend                              the findings, and the edits that answer them
"""
