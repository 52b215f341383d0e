"""A warm Spark for the peers that need one."""

import os
import sys


def start_spark(master="local[*]"):
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.driver.memory": "4g",
        "spark.python.worker.memory": "2g",
        "spark.sql.shuffle.partitions": os.cpu_count(),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "ERROR",
    }
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()
