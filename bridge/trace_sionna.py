"""Trace a scenario's links in Sionna RT, and write them as skinchart's paths.npz.

    skinchart export scenario.yaml --out exported
    python trace_sionna.py exported --out paths.npz
    skinchart run scenario.yaml --paths paths.npz --out study

Sionna loses paths as more receivers share a call, so they go in batches.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import sionna.rt as rt

FORMAT_VERSION = 1


def open_scene(xml_path, frequency_hz):
    """Both ends get two isotropic polarisations, so that a path's four gains come from one call."""
    scene = rt.load_scene(str(xml_path))
    scene.frequency = frequency_hz
    scene.tx_array = scene.rx_array = rt.PlanarArray(num_rows=1, num_cols=1, pattern="iso", polarization="VH")
    return scene


def unit_vectors(zenith, azimuth):
    zenith, azimuth = zenith.astype(float), azimuth.astype(float)
    return np.stack([np.sin(zenith) * np.cos(azimuth), np.sin(zenith) * np.sin(azimuth), np.cos(zenith)], -1)


def trace_batch(scene, solver, targets, settings):
    """One row for each path, by receiver and then by delay."""
    receivers = [rt.Receiver(f"rx{i}", position=[float(value) for value in at]) for i, at in enumerate(targets)]
    for receiver in receivers:
        scene.add(receiver)
    paths = solver(scene, **settings)
    valid = paths.valid.numpy()[:, 0]
    target, slot = np.nonzero(valid)
    order = np.lexsort((paths.tau.numpy()[target, 0, slot], target))
    target, slot = target[order], slot[order]

    def of(values):
        return values.numpy()[target, 0, slot]

    rows = {
        "counts": valid.sum(1),
        "delaysS": of(paths.tau).astype(float),
        "gains": (paths.a[0].numpy() + 1j * paths.a[1].numpy())[target, :, 0, :, slot].astype(complex),
        "departures": unit_vectors(of(paths.theta_t), of(paths.phi_t)),
        "arrivals": unit_vectors(of(paths.theta_r), of(paths.phi_r)),
        "kinds": paths.interactions.numpy()[:, target, 0, slot].T,
        "vertices": paths.vertices.numpy()[:, target, 0, slot].transpose(1, 0, 2),
    }
    for receiver in receivers:
        scene.remove(receiver.name)
    return rows


def trace_source(scene, solver, source, targets, batch, **settings):
    """The arrays of one path table. `settings` go to the solver."""
    scene.add(rt.Transmitter("tx", position=[float(value) for value in source]))
    parts = [trace_batch(scene, solver, targets[i : i + batch], settings) for i in range(0, len(targets), batch)]
    scene.remove("tx")

    def joined(pick):
        return np.concatenate([pick(part) for part in parts])

    def offsets(counts):
        return np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)

    return {
        **{name: joined(lambda part: part[name]) for name in ("delaysS", "gains", "departures", "arrivals")},
        "offsets": offsets(joined(lambda part: part["counts"])),
        "vertexOffsets": offsets(joined(lambda part: (part["kinds"] > 0).sum(1))),
        "kinds": joined(lambda part: part["kinds"][part["kinds"] > 0]).astype(np.uint8),
        "vertices": joined(lambda part: part["vertices"][part["kinds"] > 0]).astype(float),
    }


def solver_settings(links, rays, seed=42):
    return {
        "max_depth": links["maxDepth"],
        "diffraction": links["diffraction"],
        "refraction": links["transmission"],
        "diffuse_reflection": links["scattering"],
        "samples_per_src": rays,
        "seed": seed,
    }


def trace_links(folder, rays, batch):
    """Everything that paths.npz holds, for a folder that `skinchart export` wrote."""
    links = json.loads((Path(folder) / "links.json").read_text())
    if links["formatVersion"] != FORMAT_VERSION:
        raise SystemExit(f"links.json is of version {links['formatVersion']}. Use the bridge of the skinchart that wrote it.")
    scene = open_scene(Path(folder) / "scene.xml", links["frequencyHz"])
    ends = {name: np.array(links[name], float).reshape(-1, 3) for name in ("users", "stations", "skins")}
    wanted = [(f"station{i}_users", at, ends["users"]) for i, at in enumerate(ends["stations"])]
    for i, at in enumerate(ends["skins"]):
        wanted += [(f"skin{i}_users", at, ends["users"]), (f"skin{i}_stations", at, ends["stations"])]

    arrays = {"formatVersion": np.array([FORMAT_VERSION], np.int32), **ends}
    for name in ("frequencyHz", "maxDepth", "diffraction", "transmission", "scattering"):
        arrays[name] = np.array([links[name]], float)
    for prefix, source, targets in wanted:
        table = trace_source(scene, rt.PathSolver(), source, targets, batch, **solver_settings(links, rays))
        arrays.update({f"{prefix}_{name}": values for name, values in table.items()})
    return arrays


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", help="what skinchart export wrote")
    parser.add_argument("--out", required=True, help="the file to write")
    parser.add_argument("--rays", type=int, default=100_000, help="rays from each source (default 100000)")
    parser.add_argument("--batch", type=int, default=100, help="receivers in one call (default 100)")
    arguments = parser.parse_args()
    np.savez(arguments.out, **trace_links(arguments.folder, arguments.rays, arguments.batch))
