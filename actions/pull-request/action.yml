name: Check a change to the bridge
description: Runs the corpus and a fixed campaign on a checkout of the bridge, and fails on what its merge base does not show. It needs the setup action before it.

inputs:
  bridge:
    description: The folder of the checkout
    default: .
  base:
    description: The branch or commit of `origin` that the change is for
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  seed:
    description: The seed of the generated cases
    default: "1"
  cases:
    description: How many cases to generate, after the corpus
    default: "5000"
  corpus:
    description: A file or folder of cases to run in place of bridgefuzz's own
    default: ""
  accept:
    description: The path of an accept list
    default: ""
  confirm:
    description: Set to false to leave findings unproven on OpenTofu
    default: "true"
  guided:
    description: Set to false to generate cases blind, and to learn nothing of which changed lines ran
    default: "true"
  arguments:
    description: More arguments for `bridgefuzz run`, one to a line
    default: ""
  name:
    description: The name of the artifact that holds the reports
    default: bridgefuzz

runs:
  using: composite
  steps:
    - shell: bash
      env:
        BRIDGE: ${{ inputs.bridge }}
        BASE: ${{ inputs.base }}
        AGAINST: ${{ runner.temp }}/merge-base
      run: '"$GITHUB_ACTION_PATH/../scripts/merge-base"'
    - shell: bash
      env:
        BRIDGE: ${{ inputs.bridge }}
        AGAINST: ${{ runner.temp }}/merge-base
        SEED: ${{ inputs.seed }}
        CASES: ${{ inputs.cases }}
        CORPUS: ${{ inputs.corpus }}
        ACCEPT: ${{ inputs.accept }}
        CONFIRM: ${{ inputs.confirm }}
        GUIDED: ${{ inputs.guided }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUT: ${{ runner.temp }}/bridgefuzz-report
      run: '"$GITHUB_ACTION_PATH/../scripts/compare"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ runner.temp }}/bridgefuzz-report
        overwrite: true
