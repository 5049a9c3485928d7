"""openTSNE or scikit-learn's Isomap, at their defaults and with every core.

Usage: peer_learners.py openTSNE|scikit-learn FEATURES LENGTH SEED CHART. It reads rows of float32, writes rows of two
float64, and prints the seconds from features to chart.
"""

import sys
import time

import numpy as np
from openTSNE import TSNE
from sklearn.manifold import Isomap


def main(peer, features_path, length, seed, chart_path):
    features = np.fromfile(features_path, np.float32).reshape(-1, int(length))
    start = time.perf_counter()
    if peer == "openTSNE":
        chart = TSNE(n_jobs=-1, random_state=int(seed)).fit(features)
    else:
        chart = Isomap(n_jobs=-1).fit_transform(features)
    print(time.perf_counter() - start)
    np.asarray(chart, np.float64).tofile(chart_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
