# A campaign in shards, for any repository to call. See docs/nightly.md.
name: Campaign

on:
  workflow_call:
    inputs:
      repository:
        description: The repository that holds bridgefuzz, as OWNER/NAME
        type: string
        required: true
      ref:
        description: Its branch, tag or commit
        type: string
        required: true
      bridge:
        description: A release of the bridge, or a folder of the calling repository
        type: string
        default: v3.137.0
      shards:
        description: How many machines share the campaign
        type: number
        default: 4
      time:
        description: How long each shard searches
        type: string
        default: 30m
      cases:
        description: How many cases the shards run in all, in place of a time
        type: string
        default: ""
      seed:
        description: The seed; a new one for each run if empty
        type: string
        default: ""
      accept:
        description: The path of an accept list in the calling repository
        type: string
        default: ""
      guided:
        description: Whether to steer by the bridge's coverage, and carry the cases that reach the most to the next run
        type: boolean
        default: true
      arguments:
        description: More arguments for `bridgefuzz run`, one to a line
        type: string
        default: ""
      name:
        description: The name of the artifact that holds the reports
        type: string
        default: bridgefuzz
    secrets:
      token:
        description: A token that can read bridgefuzz's repository, if that is private
        required: false

permissions:
  contents: read

env:
  BRIDGE: ${{ inputs.bridge }}
  SHARDS: ${{ inputs.shards }}
  ACCEPT: ${{ inputs.accept }}
  GUIDED: ${{ inputs.guided }}
  ARGUMENTS: ${{ inputs.arguments }}
  KEPT: .bridgefuzz-kept.jsonl

jobs:
  prepare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      seed: ${{ steps.plan.outputs.seed }}
      shards: ${{ steps.plan.outputs.shards }}
      commit: ${{ steps.bridgefuzz.outputs.commit }}
      kept: ${{ steps.kept.outputs.cache-matched-key }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: bridgefuzz
        uses: actions/checkout@v6
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ inputs.ref }}
          token: ${{ secrets.token || github.token }}
          path: .bridgefuzz
          persist-credentials: false
      - id: plan
        env:
          SEED: ${{ inputs.seed }}
        run: .bridgefuzz/actions/scripts/plan
      - uses: ./.bridgefuzz/actions/setup
        with:
          bridge: ${{ inputs.bridge }}
      - run: .bridgefuzz/actions/scripts/prepare
      # Shards must start from the same cases, so the newest are chosen once.
      - id: kept
        if: inputs.guided
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.KEPT }}
          key: ${{ inputs.name }}-kept-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ inputs.name }}-kept-
          lookup-only: true

  shard:
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.prepare.outputs.shards) }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ needs.prepare.outputs.commit }}
          token: ${{ secrets.token || github.token }}
          path: .bridgefuzz
          persist-credentials: false
      - uses: ./.bridgefuzz/actions/setup
        with:
          bridge: ${{ inputs.bridge }}
      - if: needs.prepare.outputs.kept != ''
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.KEPT }}
          key: ${{ needs.prepare.outputs.kept }}
          fail-on-cache-miss: true
      - env:
          SHARD: ${{ matrix.shard }}
          SEED: ${{ needs.prepare.outputs.seed }}
          TIME: ${{ inputs.time }}
          CASES: ${{ inputs.cases }}
          OUT: ${{ runner.temp }}/shard
        run: .bridgefuzz/actions/scripts/shard
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ${{ inputs.name }}-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard/shard.json
          retention-days: 7
          overwrite: true

  merge:
    needs: [prepare, shard]
    if: ${{ !cancelled() && needs.prepare.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ needs.prepare.outputs.commit }}
          token: ${{ secrets.token || github.token }}
          path: .bridgefuzz
          persist-credentials: false
      - uses: ./.bridgefuzz/actions/setup
        with:
          engines: false
      - uses: actions/download-artifact@v7
        with:
          pattern: ${{ inputs.name }}-shard-*
          path: ${{ runner.temp }}/shards
      - env:
          FROM: ${{ runner.temp }}/shards
          OUT: ${{ runner.temp }}/report
        run: .bridgefuzz/actions/scripts/merge
      - if: ${{ !cancelled() }}
        run: '[ ! -f "$RUNNER_TEMP/report/kept.jsonl" ] || cp "$RUNNER_TEMP/report/kept.jsonl" "$KEPT"'
      - if: ${{ !cancelled() && hashFiles(env.KEPT) != '' }}
        uses: actions/cache/save@v5
        with:
          path: ${{ env.KEPT }}
          key: ${{ inputs.name }}-kept-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ${{ inputs.name }}
          path: ${{ runner.temp }}/report
          overwrite: true
