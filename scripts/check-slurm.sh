#!/bin/sh
# On a real Slurm: submits a search as an array, kills one task midway, resubmits it, and compares the merge with one
# process. Usage, after npm run build: sh scripts/check-slurm.sh NEW_FOLDER [more options of skinchart slurm]
set -eu
clone=$(cd "$(dirname "$0")/.." && pwd)
mkdir "$1"
cd "$1"
shift
skinchart() { node "$clone/dist/cli/main.js" "$@" --no-cache; }
submit() {
  jobs=$(sh "$out/slurm/submit.sh" "$@" | sed -n 's/^Submitted the shards as job \([0-9]*\).* job \([0-9]*\).*/\1,\2/p')
  [ -n "$jobs" ]
}
queued() { squeue --noheader --jobs "$jobs" | grep -q .; }
timeless() { sed '/"timingsS"/,/}/d; /<td class="text">Time</d' "$1"; }

cp "$clone/examples/district/buildings.geojson" .
cat >scenario.yaml <<'END'
scene: { file: buildings.geojson }
stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90 }]
users: { area: [0, 0, 80, 110], count: 300 }
skins: [{ position: [18.55, 64, 5.5] }, { position: [61.45, 66, 5.5] }]
propagation: { maxDepth: 2 }
chart: { method: st-sne }
search: { codebook: { horizontal: 7 }, freshDraws: 2 }
END
out='it'\''s "$HOME" 100%j'
skinchart slurm run scenario.yaml --shards 3 --out "$out" "$@"

submit
# Unit 5 is the second of shard 2.
while queued && [ ! -e "$out/shards/5.unit" ]; do sleep 0.1; done
scancel --batch --signal KILL "${jobs%,*}_2"
while queued; do sleep 1; done
grep "shard 2 of 3 did not finish" "$out/slurm/merge.log"
[ ! -e "$out/results.json" ]

submit 2
while queued; do sleep 1; done
grep "is finished" "$out/slurm/shard-2.log"

skinchart run scenario.yaml --out whole --quiet >/dev/null
diff -rq -x shards -x slurm -x .skinchart.json -x results.json -x report.html whole "$out"
for name in results.json report.html; do
  timeless "whole/$name" >expected
  timeless "$out/$name" | cmp expected -
done
echo "The merge equals the one-process result, timings aside."
