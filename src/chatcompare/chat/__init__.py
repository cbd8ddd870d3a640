"""Reading and writing CHAT."""
