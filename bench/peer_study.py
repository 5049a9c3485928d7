"""The district study in Sionna RT + NumPy + openTSNE, as quick as we could make it.

Usage: peer_study.py EXPORTED_FOLDER RESULTS_JSON. It charts `none`, `specular` and skinchart's winner on a few draws,
and prints times and errors as JSON. Each chart gets one core, which beats sharing the cores within a chart.
"""

import json
import multiprocessing
import os
import sys
import time
from pathlib import Path

import numpy as np
from openTSNE import TSNE, affinity, nearest_neighbors
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parent.parent / "bridge"))

RAYS = 10_000  # Sionna's quickest setting that still finds about 95 % of the paths
PERPLEXITY = 10
DRAWS = 2


def frame(azimuth_deg):
    """Rows: across, up, normal."""
    c, s = np.cos(np.radians(azimuth_deg)), np.sin(np.radians(azimuth_deg))
    return np.array([[-s, c, 0], [0, 0, 1], [c, s, 0]])


def grid(device):
    """Element offsets (across, up) in wavelengths."""
    axes = [(np.arange(n) - (n - 1) / 2) * device["spacingWavelengths"] for n in (device["columns"], device["rows"])]
    return np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, 2)


def station_response(station, directions):
    local = directions @ frame(station["azimuthDeg"]).T
    azimuth, elevation = np.degrees(np.arctan2(local[:, 0], local[:, 2])), np.degrees(np.arcsin(local[:, 1]))
    gain_db = 8 - np.minimum(30, 12 * (azimuth / 65) ** 2 + 12 * (elevation / 65) ** 2)
    return 10 ** (gain_db / 20)[:, None] * np.exp(2j * np.pi * local[:, :2] @ grid(station).T)


def panel_response(skin, paths, prefix, frequency_hz):
    """Each path's spherical wave over the meta-atoms, [paths, elements]."""
    local = paths[f"{prefix}_departures"] @ frame(skin["azimuthDeg"]).T
    length = paths[f"{prefix}_delaysS"] * frequency_hz
    atoms = grid(skin).astype(np.float32)
    excess = (atoms**2).sum(1) - 2 * (local[:, :2] * length[:, None]).astype(np.float32) @ atoms.T
    centre = length.astype(np.float32)[:, None]
    phase = np.float32(-2 * np.pi) * excess / (np.sqrt(centre**2 + excess) + centre)
    gain = np.sqrt(4 * np.pi * skin["spacingWavelengths"] ** 2 * np.maximum(local[:, 2], 0))
    gain = gain * paths[f"{prefix}_gains"][:, 0, 0] * np.exp(-2j * np.pi * length)
    return gain.astype(np.complex64)[:, None] * (np.cos(phase) + 1j * np.sin(phase))


def covariances(vectors, offsets):
    """Σ v·vᴴ over each point's paths."""
    counts = np.diff(offsets.astype(int))
    padded = np.zeros((len(counts), counts.max(), vectors.shape[1]), complex)
    padded[np.arange(counts.max()) < counts[:, None]] = vectors
    return padded.transpose(0, 2, 1) @ padded.conj()


def build_channels(paths, results):
    """For the direct link and for each skin's every codeword: path vectors in units of the noise, and their offsets."""
    scenario, frequency_hz = results["scenario"], paths["frequencyHz"][0]
    (station,) = scenario["stations"]
    amplitude = 10 ** ((results["assumptions"]["txPowerDbm"] - results["assumptions"]["noisePowerDbm"]) / 20)
    direct = amplitude * paths["station0_users_gains"][:, 0, :1] * station_response(station, paths["station0_users_departures"])
    channels = {"direct": (direct, paths["station0_users_offsets"])}
    for i, skin in enumerate(scenario["skins"]):
        incident = amplitude * panel_response(skin, paths, f"skin{i}_users", frequency_hz)
        onward = panel_response(skin, paths, f"skin{i}_stations", frequency_hz)
        antennas = station_response(station, paths[f"skin{i}_stations_arrivals"])
        for slope in results["search"]["codebooks"][i]:
            ramp = np.exp(-2j * np.pi * grid(skin) @ [slope["horizontal"], slope["vertical"]]).astype(np.complex64)
            channels[i, slope["horizontal"]] = (incident @ (onward * ramp).T @ antennas, paths[f"skin{i}_users_offsets"])
    return channels


def squared_distances(points):
    norms = (points**2).sum(1)
    squared = np.maximum(norms[:, None] + norms - 2 * points @ points.T, 0)
    np.fill_diagonal(squared, np.inf)
    return squared


def nearest(squared, count):
    indices = np.argpartition(squared, count, axis=1)[:, :count]
    indices = np.take_along_axis(indices, np.argsort(np.take_along_axis(squared, indices, 1), 1), 1)
    return indices, np.sqrt(np.take_along_axis(squared, indices, 1))


def rank_score(near, far, count):
    """Eq. (14) for each point: neighbours by `near`, ranked by `far`."""
    values = np.take_along_axis(far, np.argpartition(near, count, axis=1)[:, :count], 1)
    ranks = np.array([np.searchsorted(row, own) + 1 for row, own in zip(np.sort(far, 1), values)])
    return 1 - 2 * np.maximum(ranks - count, 0).sum(1) / (count * (2 * len(near) - 3 * count - 1))


def chart(job):
    parts, truth, share, seed = job
    with threadpool_limits(1):
        random = np.random.default_rng(seed)
        order = random.permutation(len(truth))  # so that ties do not fall in grid order
        truth = truth[order]
        values, vectors = np.linalg.eigh(sum(covariances(*part) for part in parts)[order])
        logarithm = (vectors * np.log1p(np.maximum(values, 0))[:, None]) @ vectors.conj().transpose(0, 2, 1)
        squared = squared_distances((logarithm.real + logarithm.imag).reshape(len(truth), -1))
        neighbours = nearest_neighbors.PrecomputedNeighbors(*nearest(squared, 3 * PERPLEXITY))
        affinities = affinity.PerplexityBasedNN(perplexity=PERPLEXITY, knn_index=neighbours)
        layout = np.asarray(TSNE(initialization="spectral", random_state=seed).fit(affinities=affinities))

        labelled = round(share * len(truth))
        design = np.c_[layout, np.ones(len(layout))]
        placed = design @ np.linalg.lstsq(design[:labelled], truth[:labelled], rcond=None)[0]
        anchors, gaps = nearest(squared[labelled:, :labelled], 3)
        weights = 1 / np.maximum(gaps, 1e-30)
        fingerprint = (truth[anchors] * weights[..., None]).sum(1) / weights.sum(1)[:, None]
        true_rows, chart_rows = (squared_distances(points).astype(np.float32) for points in (truth, placed))
        count = round(0.05 * len(truth))
        errors = np.linalg.norm(placed - truth, axis=1)[labelled:]
        return {
            "p50": np.quantile(errors, 0.5),
            "p90": np.quantile(errors, 0.9),
            "knnP90": np.quantile(np.linalg.norm(fingerprint - truth[labelled:], axis=1), 0.9),
            "trustworthiness": rank_score(chart_rows, true_rows, count)[labelled:].mean(),
            "continuity": rank_score(true_rows, chart_rows, count)[labelled:].mean(),
        }


def main(folder, results_path):
    from trace_sionna import trace_links

    results = json.loads(Path(results_path).read_text())
    start = time.perf_counter()
    paths = trace_links(folder, RAYS, batch=10**9)
    traced = time.perf_counter()
    channels = build_channels(paths, results)
    built = time.perf_counter()

    compared = [own for own in results["configurations"] if own["name"] in ("none", "specular", "best")]
    jobs = [
        (
            [channels["direct"]] + [channels[i, slope["horizontal"]] for i, slope in enumerate(own["profiles"]) if slope],
            paths["users"][:, :2],
            results["assumptions"]["anchors"],
            seed,
        )
        for own in compared
        for seed in range(DRAWS)
    ]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        scores = pool.map(chart, jobs, chunksize=1)
        # Timed apart from start-up, on full batches, and with skins, as nearly every chart of the study has.
        timed = [jobs[DRAWS + i % (2 * DRAWS)] for i in range(2 * cores)]
        charting = time.perf_counter()
        pool.map(chart, timed, chunksize=1)
        chart_s = (time.perf_counter() - charting) / len(timed)

    means = {
        own["name"]: {key: float(np.mean([score[key] for score in scores[i * DRAWS : (i + 1) * DRAWS]])) for key in scores[0]}
        for i, own in enumerate(compared)
    }
    print(json.dumps({"traceS": traced - start, "channelsS": built - traced, "chartS": chart_s, "scores": means}))


if __name__ == "__main__":
    main(*sys.argv[1:])
