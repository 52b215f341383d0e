"""Runs one Python contender: a line on standard input asks for a run, and the reply goes to descriptor 3."""

import json
import math
import os
import runpy
import sys
import time


def plain(value):
    """Makes NumPy's values fit for JSON, and NaN null as in JavaScript."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


path, name, given = sys.argv[1:]
sys.path.insert(0, os.path.dirname(path))
run = runpy.run_path(path)[name](json.loads(given))
with os.fdopen(3, "w") as replies:
    for request in sys.stdin:
        start = time.perf_counter()
        answer = run()
        reply = {"ms": 1000 * (time.perf_counter() - start)}
        if request.strip() == "answer":
            reply["answer"] = plain(answer() if callable(answer) else answer)
        del answer
        print(json.dumps(reply), file=replies, flush=True)
