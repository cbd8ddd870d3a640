"""batchalign3's steps from a speech recogniser's response to a transcript, oddities included."""
