name: agent-doctor
description: Check that agents have the tools that the project intends, and show what a change does to their access
branding:
  icon: shield
  color: green

inputs:
  base:
    description: The commit to compare with. Without one, only the check runs
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on-gain:
    description: Whether to fail when an agent gains a tool
    default: 'false'
  program:
    description: An installed agent-doctor. Without one, it is built from this action's source
    default: ''

outputs:
  report:
    description: The path of the changes as markdown, for a comment
    value: ${{ steps.diff.outputs.report }}

runs:
  using: composite
  steps:
    - id: install
      name: Install agent-doctor
      shell: bash
      env:
        PROGRAM: ${{ inputs.program }}
      run: |
        if [ -z "$PROGRAM" ]; then
          cargo install --locked --quiet --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/agent-doctor"
          PROGRAM=$RUNNER_TEMP/agent-doctor/bin/agent-doctor
        fi
        echo "program=$PROGRAM" >> "$GITHUB_OUTPUT"

    - id: diff
      name: Show what changes in access
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        BASE: ${{ inputs.base }}
      run: |
        [ -n "$BASE" ] || exit 0
        if ! commit=$(git rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
          git fetch --quiet --no-tags --depth=1 origin -- "$BASE"
          commit=$(git rev-parse 'FETCH_HEAD^{commit}')
        fi
        report=$RUNNER_TEMP/agent-doctor-diff.md
        "$PROGRAM" diff "$commit" --format markdown > "$report"
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        printf 'report=%s\ncommit=%s\n' "$report" "$commit" >> "$GITHUB_OUTPUT"

    - name: Annotate the changes, and check the files against intent
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        COMMIT: ${{ steps.diff.outputs.commit }}
        FAIL_ON_GAIN: ${{ inputs.fail-on-gain }}
      run: |
        status=0
        if [ -n "$COMMIT" ]; then
          flags=(--format github)
          [ "$FAIL_ON_GAIN" != true ] || flags+=(--strict)
          "$PROGRAM" diff "$COMMIT" "${flags[@]}" || status=$?
        fi
        if [ -d .agent-doctor ]; then
          "$PROGRAM" check --project --format github || status=$?
        fi
        exit "$status"
