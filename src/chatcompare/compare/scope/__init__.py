"""Which part of each pair of files is scored. It is settled once, before any mode runs."""
