#compdef agent-doctor

_agent-doctor() {
    local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" program=${(Q)words[1]} row name
    local -a names folders
    for row in ${(f)"$(AGENT_DOCTOR_LINE=$line ${program/#\~/$HOME} complete zsh 2>/dev/null)"}; do
        name=${row%%$'\t'*}
        if [[ $name == '~/'* ]]; then
            _files
            return
        elif [[ $name == */ ]]; then
            folders+=("$name")
        else
            names+=("${${name//\\/\\\\}//:/\\:}${${row#*$'\t'}:+:${row#*$'\t'}}")
        fi
    done
    compadd -S '' -a folders
    _describe -V agent-doctor names || (( $#folders ))
}

if [[ $funcstack[1] == _agent-doctor ]]; then
    _agent-doctor "$@"
else
    compdef _agent-doctor agent-doctor
fi
