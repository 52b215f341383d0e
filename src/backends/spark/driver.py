"""Runs tsmr's jobs in one Spark context. Orders and reports pass over a Unix socket, and its end stops the context."""

import json
import os
import re
import socket
import sys
import threading
import time
from functools import partial

import tsmr_executor
from py4j.protocol import Py4JJavaError
from pyspark import InheritableThread, SparkContext
from tsmr_executor import Reports, partition_of, read_record, run_task, write_record

STOP_SECONDS = 15

connection = socket.socket(socket.AF_UNIX)
connection.connect(sys.argv[1])
orders, notices = connection.makefile("rb"), connection.makefile("wb")
sending = threading.Lock()
context = SparkContext()
context.setLogLevel("WARN")
context.addPyFile(tsmr_executor.__file__)
shipped = set()


def notify(value=b"", **notice):
    with sending:
        write_record(notices, json.dumps(notice).encode(), value)
        notices.flush()


def explain(error):
    """The exception that ended the job, without the frames of Python and Java around it."""
    text = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else repr(error)
    return re.split("Driver stacktrace:|SQLSTATE:", str(text))[0].split("\nRuntimeError: ")[-1] or repr(error)


class Job:
    def __init__(self, name):
        self.name = name
        self.splits = []
        self.ended = threading.Event()

    def extend(self, reports):
        """This object is the accumulator's value, so each report is passed on as it arrives."""
        for report in reports:
            notify(report, kind="report", job=self.name)

    def compute(self, order, shared):
        reports = context.accumulator(self, Reports())
        job = {"node": order["node"], "script": os.path.basename(order["bundle"]), "shared": shared, "reports": reports}
        tasks = context.parallelize(self.splits, len(self.splits)).mapPartitionsWithIndex(partial(run_task, job, "map"))
        if order["reducers"] > 0:
            shuffled = tasks.repartitionAndSortWithinPartitions(order["reducers"], partition_of)
            tasks = shuffled.mapPartitionsWithIndex(partial(run_task, job, "reduce"))
        tasks.count()

    def run(self, order, shared_bytes):
        trouble = ""
        try:
            context.setJobGroup(self.name, "tsmr", interruptOnCancel=True)
            shared = context.broadcast(shared_bytes)
            try:
                self.compute(order, shared)
            except Exception:
                self.wait_for_tasks()
                raise
            finally:
                shared.destroy()
        except Exception as error:
            trouble = explain(error)
        self.splits.clear()
        self.ended.set()
        try:
            notify(trouble.encode(), kind="end", job=self.name, parallelism=context.defaultParallelism)
        except Exception:
            # The context has stopped, as when the cluster takes it away. Ending lets the next job start another.
            connection.shutdown(socket.SHUT_RDWR)

    def wait_for_tasks(self):
        """Spark gives a job up before its tasks have stopped, and they may still be writing."""
        tracker = context.statusTracker()
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline:
            jobs = [tracker.getJobInfo(number) for number in tracker.getJobIdsForGroup(self.name)]
            stages = [tracker.getStageInfo(number) for job in jobs if job for number in job.stageIds]
            if not any(stage and stage.numActiveTasks for stage in stages):
                return
            time.sleep(0.1)

    def cancel(self):
        """Again and again, since Spark may not have been given the job yet."""
        while not self.ended.is_set():
            context.cancelJobGroup(self.name)
            self.ended.wait(0.2)


def serve():
    jobs = {}
    while True:
        key, value = read_record(orders)
        order = json.loads(key)
        jobs = {name: job for name, job in jobs.items() if not job.ended.is_set()}
        if order["kind"] == "split":
            jobs.setdefault(order["job"], Job(order["job"])).splits.append((b"split", value))
        elif order["kind"] == "run":
            if (script := os.path.basename(order["bundle"])) not in shipped:
                context.addFile(order["bundle"])
                shipped.add(script)
            InheritableThread(jobs[order["job"]].run, args=(order, value), daemon=True).start()
        elif order["job"] in jobs:
            threading.Thread(target=jobs[order["job"]].cancel, daemon=True).start()


try:
    notify(kind="ready", parallelism=context.defaultParallelism)
    serve()
except (EOFError, ConnectionError):
    pass
finally:
    context.stop()
