# yaml-language-server: $schema=../../scenario.schema.json
# The district under the defaults: diffraction, and covariances estimated from noisy samples.
scene: { file: buildings.geojson }
stations:
  - { position: [40, 9.1, 8.5], azimuthDeg: 90 }
skins:
  - position: [18.55, 64, 5.5]
  - position: [61.45, 66, 5.5]
search: { method: greedy }
