# Runs the tests on Linux, macOS and Windows, for every push and before a release.
name: Tests

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    container:
      image: rust:1-bookworm
      # The tests make network namespaces.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v6
      - name: Install micromamba, which fetches Firefox's driver
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: scripts/test
      - run: scripts/test-extra

  macos:
    runs-on: macos-26
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked --workspace --exclude latehome-fuzz --no-fail-fast

  windows:
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked --workspace --exclude latehome-fuzz --exclude latehome-tests --no-fail-fast
      # Some of the other whole-system tests send Unix signals or run shell scripts.
      - run: >-
          cargo test --locked --package latehome-tests --test system --
          courses:: decoders:: drawings:: faults:: feel:: guards:: lobby:: map_files:: races:: relativity::
          replays:: scenes:: ships:: terrain:: web_sockets::
