"""Hands Spark's tasks to a Node process, which stays warm for as long as Spark keeps this Python worker."""

import json
import os
import struct
import subprocess
import tempfile

from pyspark import AccumulatorParam, SparkFiles, TaskContext

LAST_WORDS_BYTES = 1500


def read_record(stream):
    fields = []
    for _ in range(2):
        head = stream.read(4)
        length = int.from_bytes(head, "big")
        fields.append(stream.read(length))
        if len(head) < 4 or len(fields[-1]) < length:
            raise EOFError
    return tuple(fields)


def write_record(stream, key, value):
    stream.write(struct.pack(">I", len(key)) + key + struct.pack(">I", len(value)))
    stream.write(value)


def partition_of(key):
    return int.from_bytes(key[:4], "big")


class Reports(AccumulatorParam):
    """Spark takes a task's reports to the driver as soon as the task has succeeded."""

    def zero(self, value):
        return []

    def addInPlace(self, reports, more):
        reports.extend(more)
        return reports


class Node:
    warm = None

    def __init__(self, command):
        self.command = command
        self.errors = tempfile.TemporaryFile()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.errors}
        try:
            self.process = subprocess.Popen(command, cwd=SparkFiles.getRootDirectory(), **pipes)
        except OSError as error:
            raise RuntimeError(f"Cannot run program {command[0]} ({error.strerror}).") from None

    def stop(self):
        self.process.kill()
        return self.process.wait()

    def death(self):
        status = self.stop()
        self.errors.seek(max(0, self.errors.seek(0, os.SEEK_END) - LAST_WORDS_BYTES))
        said = self.errors.read().decode(errors="replace")
        return RuntimeError(f"A task's Node process ended with status {status}.\n{said}")


def run_task(job, phase, task, records):
    """Yields the task's segments of map output."""
    shipped = SparkFiles.get(job["node"])
    command = [shipped if os.path.isfile(shipped) else job["node"], SparkFiles.get(job["script"])]
    node, Node.warm = Node.warm, None
    if node and (node.command != command or node.process.poll() is not None):
        node.stop()
        node = None
    node = node or Node(command)
    to_node, from_node = node.process.stdin, node.process.stdout
    order = {"phase": phase, "task": task, "attempt": TaskContext.get().attemptNumber() + 1}
    try:
        write_record(to_node, json.dumps(order).encode(), job["shared"].value)
        for key, value in records:
            write_record(to_node, key, value)
        write_record(to_node, b"", b"")
        to_node.flush()
        while (record := read_record(from_node))[0]:
            yield record
    except (EOFError, BrokenPipeError):
        raise node.death() from None
    except BaseException:
        node.stop()
        raise
    job["reports"].add([record[1]])
    Node.warm = node
