name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: go
        uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/bridgefuzz
            ~/.cache/bridgefuzz-ci
            ~/.cache/go-build
            ~/.cargo/registry
            ~/go/pkg/mod
            target
          key: ci-${{ steps.go.outputs.go-version }}-${{ hashFiles('Cargo.lock', 'probe/**', '.ci/**') }}
          restore-keys: ci-${{ steps.go.outputs.go-version }}-
      - run: .ci/run
