_agent_doctor() {
    local candidate
    COMPREPLY=()
    while IFS= read -r candidate; do
        COMPREPLY+=("$candidate")
    done < <(AGENT_DOCTOR_LINE="${COMP_LINE:0:COMP_POINT}" AGENT_DOCTOR_TAIL="$2" \
        "${1/#\~/$HOME}" complete bash 2>/dev/null)
    if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == */ ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}
complete -F _agent_doctor agent-doctor
