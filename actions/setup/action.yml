name: Set up bridgefuzz
description: Builds bridgefuzz from this action's own sources, installs Go and OpenTofu, and caches what is slow to build.

inputs:
  bridge:
    description: The bridge whose build to cache, as a release or the folder of a checkout
    default: v3.137.0
  engines:
    description: Set to false for bridgefuzz alone, without Go and OpenTofu
    default: "true"

runs:
  using: composite
  steps:
    - id: keys
      shell: bash
      env:
        BRIDGE: ${{ inputs.bridge }}
      run: '"$GITHUB_ACTION_PATH/../scripts/cache-keys"'

    - id: binary
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/bridgefuzz-install
        key: bridgefuzz-binary-${{ runner.os }}-${{ runner.arch }}-${{ steps.keys.outputs.binary }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}/../..
      run: cargo install --locked --profile fast --path . --root "$RUNNER_TEMP/bridgefuzz-install"
    - shell: bash
      run: echo "$RUNNER_TEMP/bridgefuzz-install/bin" >>"$GITHUB_PATH"

    - id: go
      if: inputs.engines != 'false'
      uses: actions/setup-go@v6
      with:
        # Some releases of the bridge, such as v3.130.0, do not build with Go 1.27.
        go-version: "1.26"
        cache: false
    - if: inputs.engines != 'false'
      uses: opentofu/setup-opentofu@v2
      with:
        tofu_version: 1.11.5
        tofu_wrapper: false
    - if: inputs.engines != 'false'
      uses: actions/cache@v5
      with:
        path: |
          ~/.cache/bridgefuzz
          ~/.cache/go-build
          ~/go/pkg/mod
        key: bridgefuzz-probe-${{ runner.os }}-${{ runner.arch }}-${{ steps.go.outputs.go-version }}-${{ steps.keys.outputs.probe }}
        restore-keys: bridgefuzz-probe-${{ runner.os }}-${{ runner.arch }}-${{ steps.go.outputs.go-version }}-
