import sys

from chatcompare.cli import main

sys.exit(main())
