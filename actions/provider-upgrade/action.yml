name: Check an upgrade of a bridged provider
description: Says whether existing stacks and programs survive a new release of the upstream provider or of the bridge, and fails if they do not. It needs the setup action before it.

inputs:
  schema:
    description: The schema dump of the upstream provider, as the pull request has it
    required: true
  old-schema:
    description: The schema dump of the upstream release before the pull request
    default: ""
  bridge:
    description: The bridge that the pull request builds with. Without it, the model of the one that the checkout pins is used
    default: ""
  old-bridge:
    description: The release of the bridge before the pull request
    default: ""
  provider-repo:
    description: The folder of the Pulumi provider's checkout
    default: .
  seed:
    description: The seed of the generated cases
    default: "1"
  accept:
    description: The path of an accept list
    default: ""
  name:
    description: The name of the artifact that holds the reports
    default: bridgefuzz

runs:
  using: composite
  steps:
    - shell: bash
      env:
        SCHEMA: ${{ inputs.schema }}
        OLD_SCHEMA: ${{ inputs.old-schema }}
        BRIDGE: ${{ inputs.bridge }}
        OLD_BRIDGE: ${{ inputs.old-bridge }}
        PROVIDER_REPO: ${{ inputs.provider-repo }}
        SEED: ${{ inputs.seed }}
        ACCEPT: ${{ inputs.accept }}
        OUT: ${{ runner.temp }}/bridgefuzz-report
      run: '"$GITHUB_ACTION_PATH/../scripts/upgrade"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ runner.temp }}/bridgefuzz-report
        overwrite: true
