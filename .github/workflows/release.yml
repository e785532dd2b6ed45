# Packs the game and the server for Linux, Windows and macOS, as a draft release of each version tag.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux-and-windows:
    # The oldest runner, so that the Linux programs need no newer a C library than they must.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist

  macos:
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - name: Build for both processors, and join each pair into one file
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --release --locked --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir dist
          for program in latehome latehome-server; do
            lipo -create -output "dist/$program-macos" target/*-apple-darwin/release/"$program"
          done
          dist/latehome-server-macos verify shared/tests/fixtures/format-1.lhr
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  draft:
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "Late Home $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
