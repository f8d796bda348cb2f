name: CI

on:
  pull_request:
  # The release workflow calls this one for each push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  # As .ci/run, but the tests on the public data sets are skipped: runners do not have them.
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
          cache-dependency-path: "**/package-lock.json"
      # The runner's image has Chromium already.
      - run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends redis-server libjavascriptcoregtk-4.0-bin libmozjs-102-dev tiled
      - run: npm ci
      - run: npm run check

  newer-node:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      matrix:
        node: [22, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm test

  workflows:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
      - uses: docker://rhysd/actionlint:1.7.12
