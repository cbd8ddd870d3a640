"""`spy_der.py FILES LEFT RIGHT`: each recording's DER and its parts."""

from spyder import DER  # type: ignore[import-not-found]
from turns import recordings  # type: ignore[import-not-found]

for name, left, right in recordings():
    found = DER(left, right)
    print(name, found.der, found.miss, found.falarm, found.conf, sep=",")
