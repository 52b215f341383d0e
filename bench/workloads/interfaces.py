"""The peers as whole scripts, and cells run through Jupyter's own client, timed from the request to the reply."""

import atexit
import json
import os
import subprocess
import sys
from itertools import count

from correlation_peers import *


def script(peer, job):
    return f"""
import json, sys
sys.path.insert(0, {os.path.dirname(__file__)!r})
from correlation_peers import {peer}
print(json.dumps({peer}({job!r})()()))
"""


def polars_script(job):
    return lambda: json.loads(subprocess.check_output([sys.executable, "-c", script("polars_streaming", job)]))


def duckdb_script(job):
    return lambda: json.loads(subprocess.check_output([sys.executable, "-c", script("duckdb_sql", job)]))


class Kernel:
    def __init__(self, name, job):
        from jupyter_client.manager import start_new_kernel

        os.environ["JUPYTER_PATH"] = job["jupyterPath"]
        self.manager, self.client = start_new_kernel(kernel_name=name, stdout=subprocess.DEVNULL)

    def run(self, code):
        """What the cell prints, as JSON."""
        outputs = []
        reply = self.client.execute_interactive(code, output_hook=lambda message: outputs.append(message["content"]))
        if reply["content"]["status"] != "ok":
            raise RuntimeError(reply["content"]["evalue"])
        return json.loads("".join(output.get("text", "") for output in outputs))

    def stop(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel()


def findings(rows):
    return {" ".join([row["group"], *sorted([row["a"], row["b"]])]): row["r"] for row in rows}


def warm_cell(job):
    kernel = Kernel("tsmr", job)
    atexit.register(kernel.stop)
    runs = count()
    # A user edits a cell between runs, so no run may profit from the last one's type check.
    return lambda: findings(kernel.run(f"{job['cell']}\n// run {next(runs)}"))


class FirstCell:
    """The answer of a new kernel. That stops when the harness drops the answer, which is off the clock."""

    def __init__(self, kernel, code, tidy):
        self.kernel = kernel
        self.answer = tidy(kernel.run(code))

    def __call__(self):
        return self.answer

    def __del__(self):
        self.kernel.stop()


def new_kernel(job):
    return lambda: FirstCell(Kernel("tsmr", job), job["cell"], findings)


def new_ipython(job):
    return lambda: FirstCell(Kernel("python3", job), script("polars_streaming", job), dict)
