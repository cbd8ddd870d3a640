from chatcompare.cli import entry_point

entry_point()
