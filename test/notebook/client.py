"""Drives the kernel with Jupyter's own client. Reads a JSON command a line, and answers each with a line."""

import json
import subprocess
import sys
import threading

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name=sys.argv[1], stdout=subprocess.DEVNULL)


def execute(code, interrupt_on=None):
    """With `interrupt_on`, interrupts soon after the cell has printed that text."""
    messages = []

    def receive(message):
        messages.append({"type": message["msg_type"], **message["content"]})
        if interrupt_on and interrupt_on in message["content"].get("text", ""):
            threading.Timer(0.05, manager.interrupt_kernel).start()

    reply = client.execute_interactive(code, output_hook=receive, timeout=60)["content"]
    return {"reply": reply, "messages": messages}


def queue(*cells):
    """Sends all cells at once, as Run All does."""
    for cell in cells:
        client.execute(cell)
    return [client.get_shell_msg(timeout=60)["content"]["status"] for _ in cells]


def ask(request, *args):
    return getattr(client, request)(*args, reply=True, timeout=60)["content"]


try:
    for line in sys.stdin:
        name, *args = json.loads(line)
        print(json.dumps(globals()[name](*args)), flush=True)
finally:
    client.stop_channels()
    manager.shutdown_kernel()
