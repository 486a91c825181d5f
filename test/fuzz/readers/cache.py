"""Whatever a cache entry holds, looking it up raises nothing."""

import os
import sys
from pathlib import Path

import atheris

from upraise import _cache

STORED = b"library", {"facts": 1}


def main():
    os.environ["UPRAISE_CACHE_DIR"] = "cache-under-test"
    _cache.store("key", *STORED)
    entry = Path("cache-under-test/key.so")
    (Path(sys.argv[-1]) / "whole").write_bytes(whole := entry.read_bytes())
    find = atheris.instrument_func(_cache.find)

    def read(data):
        entry.write_bytes(data)
        # libFuzzer learns digests from the comparison, so other entries may be found too.
        assert find("key") == STORED or data != whole

    atheris.Setup(sys.argv, read)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
