# yaml-language-server: $schema=../../scenario.schema.json
# The district's locator in use: along walks, and in a world that departs from the model.
scene: { file: buildings.geojson }
stations:
  - { position: [40, 9.1, 8.5], azimuthDeg: 90 }
walks: { count: 8, durationS: 120 }
world:
  calibration: { gainDb: 1, phaseDeg: 10 }
  route: { gpsErrorM: 3 }
  blockage: { share: 0.2, lossDb: 15 }
  scene: { file: buildings-later.geojson } # one house is gone, and a metal pavilion is new
