"""What the workspace keeps between nights."""
