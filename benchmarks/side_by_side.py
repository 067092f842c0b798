"""One JSON line for each comparison with a peer; a higher ratio is better.

python -m benchmarks.side_by_side [pipeline] [judge] [indexing] [tokens] [reading] [drafts]
"""

import json
import sys
from importlib import import_module

from tests.support import environment

NAMES = ("pipeline", "judge", "indexing", "tokens", "reading", "drafts")

if __name__ == "__main__":
    environment.isolate()
    for name in sys.argv[1:] or NAMES:
        line = json.dumps({"name": name, **import_module(f"benchmarks.{name}").measure()})
        print(json.dumps(json.loads(line, parse_float=lambda figure: round(float(figure), 3))), flush=True)
