function __agent_doctor_complete
    set -l program (string replace -r '^~' $HOME -- (commandline -opc)[1])
    set -lx AGENT_DOCTOR_LINE (commandline -pc | string collect)
    command -q $program; and $program complete fish 2>/dev/null
end
complete --command agent-doctor --no-files --keep-order --arguments '(__agent_doctor_complete)'
