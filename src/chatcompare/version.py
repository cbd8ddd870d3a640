__version__ = "0.1.0"

BUILD = f"chatcompare {__version__}"
