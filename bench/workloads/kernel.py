"""Cells run through Jupyter's own client, timed from the request to the reply."""

import atexit
import json
import os
import subprocess

from jupyter_client.manager import start_new_kernel


def start(given):
    os.environ["JUPYTER_PATH"] = given["jupyterPath"]
    return start_new_kernel(kernel_name="tsmr", stdout=subprocess.DEVNULL)


def printed(client, code):
    texts = []
    reply = client.execute_interactive(code, output_hook=lambda message: texts.append(message["content"].get("text", "")))
    if reply["content"]["status"] != "ok":
        raise RuntimeError(reply["content"]["evalue"])
    return json.loads("".join(texts))


def stop(manager, client):
    client.stop_channels()
    manager.shutdown_kernel()


def new_kernel(given):
    def run():
        manager, client = start(given)
        answer = printed(client, given["cell"])
        return Stopping(manager, client, answer)

    return run


class Stopping:
    """The answer of a run. Its kernel stops when the harness drops it, which is off the clock."""

    def __init__(self, manager, client, answer):
        self.kernel, self.answer = (manager, client), answer

    def __call__(self):
        return self.answer

    def __del__(self):
        stop(*self.kernel)


def warm_cell(given):
    manager, client = start(given)
    atexit.register(stop, manager, client)
    runs = iter(range(10**9))
    # A user edits a cell between runs, so no run may profit from the last one's type check.
    return lambda: printed(client, f"{given['cell']}\n// run {next(runs)}")
