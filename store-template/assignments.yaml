# The tools that each agent should have. `agent-doctor assign` previews the change to their files.
#
# `adopt`, `grant` and `revoke` edit this file, and so may you. Records go under `agents:`, in place
# of the [] that stands there while there are none:
#
#   - filepath: ~/src/app/.github/agents/review.agent.md
#     groups: [~researcher, edit/editFiles]  # groups of toolsets.toolsets.jsonc, or single tools
#     except: [web/fetch]                    # tools or groups taken away again
#     keep: ['jira/*']                       # written as they stand, never expanded
#
#   - plugin: engflow                        # found anew on each run, so it survives reinstalls
#     name: helper
#     unrestricted: true                     # no tools: key, so every tool
#
# discover_dirs lists more folders for `agent-doctor discover` to search: [~/team/agents]

discover_dirs: []
agents: []
