"""Sionna RT's side of bench/tracing.ts.

Usage: peer_tracing.py scenes                     prints the folder of Sionna's own scenes
       peer_tracing.py SCENE_XML FOLDER RUNS_JSON traces FOLDER/links.json once for each run, writes FOLDER/run-N.npz,
                                                  and prints each run's time in the solver, for all users
A run is {"rays", "batch", "seed", "stride"}; it traces every stride-th user.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import sionna.rt as rt

sys.path.insert(0, str(Path(__file__).parent.parent / "bridge"))
from trace_sionna import open_scene, solver_settings, trace_source


class TimedSolver:
    def __init__(self):
        self.solver, self.times = rt.PathSolver(), []

    def __call__(self, scene, **settings):
        start = time.perf_counter()
        paths = self.solver(scene, **settings)
        paths.a[0].numpy()  # Dr.Jit computes on demand
        self.times.append(time.perf_counter() - start)
        return paths


def main(xml_path, folder, runs_json):
    links = json.loads((Path(folder) / "links.json").read_text())
    scene = open_scene(xml_path, links["frequencyHz"])
    (source,), users = links["stations"], np.array(links["users"])
    seconds = []
    for number, run in enumerate(json.loads(runs_json)):
        solver, settings = TimedSolver(), solver_settings(links, run["rays"], run["seed"])
        chosen = users[:: run["stride"]]
        table = trace_source(scene, solver, source, chosen, run["batch"], **settings)
        # Many calls also compile a kernel. So one batch is repeated, and every call is charged as the quickest.
        for _ in range(2):
            trace_source(scene, solver, source, chosen[: run["batch"]], run["batch"], **settings)
        np.savez(Path(folder) / f"run-{number}.npz", **{f"paths_{name}": values for name, values in table.items()})
        seconds.append(min(solver.times) * len(users) / run["batch"])
    print(json.dumps(seconds))


if __name__ == "__main__":
    print(Path(rt.__file__).parent / "scenes") if sys.argv[1] == "scenes" else main(*sys.argv[1:])
