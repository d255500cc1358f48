- id: ptxprobe-lint
  name: ptxprobe lint
  description: Find wrong ptxas guards in lit tests. Give it `args` of [--fix] to mend them.
  entry: ptxprobe lint
  language: python
  files: \.(ll|mir|ptx|s|mlir|cir|td|test|txt|py|c|cc|cpp|cu|cl|clcpp|hip|f90|cuf)$
  exclude: (^|/)Inputs/
