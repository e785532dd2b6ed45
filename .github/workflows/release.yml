# Tests the game and packs it, with the Python package's wheels, as a draft release of each version tag.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  linux-and-windows:
    runs-on: ubuntu-24.04
    # Debian 12, so that the Linux programs need no newer a C library than they must.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v6
      - run: scripts/package
      - uses: actions/upload-artifact@v7
        with:
          name: linux-and-windows
          path: |
            dist
            !dist/site

  macos:
    runs-on: macos-26
    env:
      # The sound library, cpal, calls functions that came with this version.
      MACOSX_DEPLOYMENT_TARGET: "14.2"
    steps:
      - uses: actions/checkout@v6
      - name: Build for both processors, and join each pair into one file
        run: |
          LATEHOME_WEB=$(scripts/build-page)
          export LATEHOME_WEB
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --release --locked --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir dist
          for program in latehome latehome-server; do
            lipo -create -output "dist/$program-macos" target/*-apple-darwin/release/"$program"
          done
          dist/latehome-server-macos verify shared/tests/fixtures/format-1.lhr
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: dist

  # One wheel for each system serves every Python from 3.11 on.
  wheels:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-26, target: universal2-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          # Linux wheels are built against an old C library, such as clusters have.
          manylinux: "2_28"
          args: --manifest-path python/Cargo.toml --out dist
      - name: Install the wheel with nothing compiled, and check that it flies a stored replay to the same bits
        run: |
          python -m pip install --only-binary :all: dist/*.whl
          python -c "import latehome; latehome.read_replay('shared/tests/fixtures/format-1.lhr')"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  draft:
    needs: [tests, linux-and-windows, macos, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "Late Home $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
