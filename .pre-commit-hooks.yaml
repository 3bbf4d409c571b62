- id: agent-doctor
  name: agent-doctor check
  description: Agents have the tools that the project's store intends
  entry: agent-doctor check --project
  language: system
  files: \.md$|(^|/)\.agent-doctor/
  pass_filenames: false
