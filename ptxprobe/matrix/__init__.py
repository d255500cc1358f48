"""Run lit tests on many toolkits, and judge the results."""
