name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # Ubuntu's chromium package is a snap; the runner's own Chrome serves as well.
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      # The Dockerfile's version, so that new lints arrive by choice.
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: .ci/run
