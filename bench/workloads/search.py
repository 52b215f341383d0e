import numpy as np


def numpy_search(given):
    signals = np.fromfile(given["file"]).reshape(given["signals"], given["samples"])

    def run():
        unit = signals - signals.mean(axis=1, keepdims=True)
        unit /= np.sqrt(np.einsum("ij,ij->i", unit, unit))[:, None]
        # NumPy sees the transpose, and has BLAS compute only one triangle.
        matrix = unit @ unit.T
        a, b = np.nonzero(np.triu((matrix > 0.75) | (matrix < -0.75), 1))
        r = matrix[a, b]
        order = np.argsort(-np.abs(r))
        a, b, r = a[order], b[order], r[order]
        return lambda: {"pairs": len(r), "r": r.sum(), "byFirst": r @ a, "bySecond": r @ b}

    return run
