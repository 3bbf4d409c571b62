# The tools that each agent should have. `agent-doctor assign` previews the change to their files.
#
# To add the first agent, delete the [] after `agents:` on the last line. Then write its record
# below that line, indented like these and without the #:
#
#   - filepath: ~/src/app/.github/agents/review.agent.md
#     groups: [~researcher, edit/editFiles]  # groups of toolsets.toolsets.jsonc, or single tools
#     except: [web/fetch]                    # tools or groups taken away again
#     keep: ['jira/*']                       # written as they stand, never expanded
#
#   - filepath: ~/.copilot/agents/helper.agent.md
#     unrestricted: true                     # no tools: key, so every tool
#
# discover_dirs lists more folders for `agent-doctor discover` to search: [~/team/agents]

discover_dirs: []
agents: []
