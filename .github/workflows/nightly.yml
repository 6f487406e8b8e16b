name: Nightly

on:
  schedule:
    - cron: 17 2 * * *
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of an earlier night; a new one if empty
        default: ""

permissions:
  contents: read

jobs:
  campaign:
    uses: ./.github/workflows/campaign.yml
    with:
      repository: ${{ github.repository }}
      ref: ${{ github.sha }}
      seed: ${{ inputs.seed || '' }}

  fixes:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: cargo test --locked --profile checks --lib -- --ignored nightly

  pulumi:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: opentofu/setup-opentofu@v2
        with:
          tofu_version: 1.11.5
          tofu_wrapper: false
      - uses: pulumi/actions@v6
        with:
          pulumi-version: 3.256.0
      - run: cargo test --locked --profile checks --test cli -- --ignored nightly
      - run: cargo run --locked --profile checks -- calibrate --side engine --cases 2000 --shrink-limit 3
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: engine-mismatches
          path: reports/latest/mismatches
          overwrite: true

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo install --locked cargo-fuzz --version 0.13.2
      # A cache cannot be changed, so each night saves its own, and starts from the newest.
      - id: corpus
        uses: actions/cache/restore@v5
        with:
          path: fuzz/corpus
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-corpus-
      - env:
          SECONDS_EACH: 300
        run: actions/scripts/fuzz
      - if: ${{ !cancelled() && steps.corpus.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: fuzz/corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: fuzz-crashes
          path: fuzz/artifacts
          overwrite: true
