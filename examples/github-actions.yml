# Gate a lit suite on five toolkits, in four shards. Copy this to .github/workflows/.
name: ptxas
on: [push, pull_request]

permissions:
  contents: read

env:
  PTXPROBE_SOURCE: ./third_party/ptxprobe # A submodule, or a git+https URL.
  PTXPROBE_HOME: ${{ github.workspace }}/.ptxprobe

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v6
        with: {submodules: true}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - run: pip install "$PTXPROBE_SOURCE"
      - run: ptxprobe lint tests --format github
      - id: plan
        run: |
          matrix=$(ptxprobe shards 4 --ptxas 11.8 --ptxas 12.4 --ptxas 12.9 --ptxas 13.0 --ptxas 13.5)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  test:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v6
        with: {submodules: true}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - uses: actions/cache@v5
        with:
          path: .ptxprobe/toolkits
          key: ptxprobe-${{ runner.os }}-${{ matrix.toolkits }}
      - run: pip install "$PTXPROBE_SOURCE" llvmlite
      - run: ptxprobe install ${{ matrix.toolkits }}
      # Status 1 is left to the gate, which knows the baseline. Status 2 fails the job.
      - run: ptxprobe test tests ${{ matrix.args }} -v --output shard-${{ matrix.shard }}.json || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  gate:
    needs: test
    if: ${{ !cancelled() }} # A skipped job would count as a success.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: {submodules: true}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - run: pip install "$PTXPROBE_SOURCE"
      - uses: actions/download-artifact@v8
        with: {pattern: "shard-*", path: shards, merge-multiple: true}
      - run: ptxprobe merge shards --baseline baseline.json --html report.html --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: {name: report, path: report.html}
