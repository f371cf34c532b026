name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  pack:
    strategy:
      matrix:
        # The oldest Linux, since a program needs the C library that it was built with, or a newer one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # go.mod names the oldest Go that will do, which lacks the later security fixes.
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
          check-latest: true
      - name: Pack for Linux or macOS
        if: runner.os != 'Windows'
        run: make dist
      - name: Pack for Windows
        if: runner.os == 'Windows'
        run: |
          scripts/patch-deps.sh
          scripts/symbols-font.sh
          go build -tags patched -trimpath -ldflags '-s -w' -o bin/ ./cmd/hearth
          go build -trimpath -ldflags '-s -w -H=windowsgui' -o bin/ ./cmd/hearthw
          scripts/notices.sh >bin/NOTICES
          7z a "dist/hearth-${GITHUB_REF_NAME#v}-windows-amd64.zip" ./bin/hearth.exe ./bin/hearthw.exe ./bin/NOTICES LICENSE
      - name: Check that the tag is the version
        run: test "v$(bin/hearth --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    needs: [test, pack]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum hearth* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --repo "$GITHUB_REPOSITORY" hearth* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
