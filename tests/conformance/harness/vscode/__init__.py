"""The real VS Code with Copilot Chat, driven without a desktop, an account or a model."""
