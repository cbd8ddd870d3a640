"""Manifests, plans, identities, the store and batching. Nothing here knows CHAT."""
