# shellcheck shell=bash
# What the scripts share. Their inputs are environment variables, so that no workflow pastes text into a command.
set -euo pipefail

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck disable=SC2034 # The scripts use it.
root=$(cd "$scripts/../.." && pwd)

bridgefuzz() { command "${BRIDGEFUZZ:-bridgefuzz}" "$@"; }

fail() {
  echo "error: $1" >&2
  exit 2
}

# Sets an output of the step. The value must be one line.
output() { echo "$1=$2" >>"${GITHUB_OUTPUT:-/dev/stdout}"; }

# Fills the array `flags` from $BRIDGE, $ACCEPT, $CONFIRM, $GUIDED and $ARGUMENTS, which has one argument to a line.
campaign_flags() {
  local line
  flags=("--bridge=${BRIDGE:?}" --canary)
  [ -z "${ACCEPT:-}" ] || flags+=("--accept=$ACCEPT")
  [ "${CONFIRM:-true}" = false ] || flags+=(--confirm)
  while IFS= read -r line; do
    [ -z "$line" ] || flags+=("$line")
  done <<<"${ARGUMENTS:-}"
  # Only a real bridge that is linked into the probe can guide, and an audit chooses its own cases.
  if [[ ${GUIDED:-false} != false && ! $BRIDGE =~ ^model($|[@+]) && ! " ${flags[*]}" =~ \ --(guided|schema|mapping|provider|dynamic-bridge) ]]; then
    flags+=(--guided)
  fi
}

# Runs a command of bridgefuzz's that writes to $OUT, adds the step summary, and ends as the command did.
reporting() {
  local status=0
  bridgefuzz "$@" "--out=${OUT:?}" || status=$?
  "$scripts/summary" "$OUT" "$status" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
  exit "$status"
}
