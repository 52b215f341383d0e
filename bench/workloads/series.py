"""Lag search and Spearman for every pair of columns in each device. Polars reads, and devices run on all cores."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

# The devices already fill the cores, and threads within a product would only compete with them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import polars as pl
from correlation_peers import above, scan


def per_device(job, correlate):
    """`correlate` takes a row for each signal, and gives an r for each pair."""
    pool = ThreadPoolExecutor(os.cpu_count())

    def one(item):
        (device,), log = item
        return (device, *correlate(log.to_numpy().T))

    def run():
        devices = scan(job).collect().partition_by(job["by"], as_dict=True, include_key=False)
        rows = list(pool.map(one, devices.items()))
        return lambda: above(job, rows)

    return run


def lag_search(job, cross_products):
    """Pearson's r on the overlap at each lag, from the sums of products for each pair and each lag."""
    reach = job["maxLag"]
    first, second = np.triu_indices(len(job["columns"]), 1)

    def over_overlaps(x):
        """For each lag, the sum of the samples that have a partner so far ahead."""
        head, tail = np.cumsum(x[:, :reach], axis=1), np.cumsum(x[:, : -reach - 1 : -1], axis=1)
        return x.sum(axis=1, keepdims=True) - np.hstack([head[:, ::-1], np.zeros((len(x), 1)), tail])

    def correlate(x):
        x = x - x.mean(axis=1, keepdims=True)
        count = x.shape[1] - abs(np.arange(-reach, reach + 1))
        sums = over_overlaps(x)
        spread = over_overlaps(x * x) - sums * sums / count
        covariance = cross_products(x, reach, first, second) - sums[first] * sums[second, ::-1] / count
        r = covariance / np.sqrt(spread[first] * spread[second, ::-1])
        return r[np.arange(len(r)), abs(r).argmax(axis=1)]

    return per_device(job, correlate)


def lags_by_fft(job):
    from scipy import fft

    def cross_products(x, reach, first, second):
        size = fft.next_fast_len(x.shape[1] + reach, real=True)
        spectra = fft.rfft(x, size)
        circular = (fft.irfft(spectra[a].conj() * spectra[a + 1 :], size) for a in range(len(x) - 1))
        return np.vstack([np.hstack([sums[:, -reach:], sums[:, : reach + 1]]) for sums in circular])

    return lag_search(job, cross_products)


def lags_by_products(job):
    def cross_products(x, reach, first, second):
        ahead = np.stack([x[:, : x.shape[1] - lag] @ x[:, lag:].T for lag in range(reach + 1)], axis=2)
        return np.hstack([ahead[second, first, :0:-1], ahead[first, second]])

    return lag_search(job, cross_products)


def spearman_scipy(job):
    from scipy.stats import rankdata

    upper = np.triu_indices(len(job["columns"]), 1)
    return per_device(job, lambda x: np.corrcoef(rankdata(x, axis=1))[upper])


def spearman_polars(job):
    """Ranks each column once, where `pl.corr(method="spearman")` would rank it again for every pair."""
    pairs = [pl.corr(a, b).alias(f"{a} {b}") for a, b in combinations(job["columns"], 2)]

    def run():
        ranked = scan(job).with_columns(pl.col(job["columns"]).rank().over(job["by"]))
        result = ranked.group_by(job["by"]).agg(pairs).collect()
        return lambda: above(job, result.rows())

    return run
