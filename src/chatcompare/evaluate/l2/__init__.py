"""How the code-switched words of tagged transcripts were analysed."""
