Register-ArgumentCompleter -Native -CommandName agent-doctor, agent-doctor.exe -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $env:AGENT_DOCTOR_LINE = $command.Extent.Text.PadRight($length).Substring(0, $length)
    $encoding = [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
        $rows = & $command.GetCommandName() complete powershell 2>$null
    } finally {
        [Console]::OutputEncoding = $encoding
        $env:AGENT_DOCTOR_LINE = $null
    }
    foreach ($row in $rows) {
        $name, $help = $row -split "`t", 2
        $text = $name
        if ($name -match '[^\w./\\:=+-]') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($name) + "'"
        }
        if (-not $help) { $help = $name }
        [Management.Automation.CompletionResult]::new($text, $name, 'ParameterValue', $help)
    }
}
