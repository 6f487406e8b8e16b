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
  ARGUMENTS: ${{ inputs.arguments }}

jobs:
  prepare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      seed: ${{ steps.plan.outputs.seed }}
      shards: ${{ steps.plan.outputs.shards }}
      commit: ${{ steps.bridgefuzz.outputs.commit }}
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
        uses: actions/upload-artifact@v6
        with:
          name: ${{ inputs.name }}
          path: ${{ runner.temp }}/report
          overwrite: true
