# The tools that each agent of this project should have. `agent-doctor check` compares the files
# with this, and `agent-doctor grant` and `revoke` change both.

agents: []
