name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the namespaces that the tests' sandboxes need
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The whole suite needs X11 and sshd, so these run what needs neither.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
          check-latest: true
      - run: scripts/patch-deps.sh
      - run: go run -tags patched ./cmd/hearth --version
      - run: go test -tags patched ./vt/internal/... ./inference/mask ./inference/profile ./agentcore/render/richtext/... ./knowledge/internal/index ./cmd/hearth/internal/systemtest
