"""The step that converts a side in another format to CHAT."""
