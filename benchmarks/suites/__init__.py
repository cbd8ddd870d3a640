"""Each suite is a table of named cases."""
