# yaml-language-server: $schema=../../scenario.schema.json
# The district with the settings of the paper's own code, where they differ from its text. docs/paper.md lists them.
scene: { file: buildings.geojson }
radio: { frequencyGHz: 30, bandwidthMHz: 10, txPowerDbm: 23, noisePowerDbm: -92 }
stations:
  - { position: [40, 9.1, 8.5], azimuthDeg: 90, columns: 8, rows: 4 }
users: { area: [0, 0, 80, 110], count: 3200, antennas: 2 }
# Half a wavelength apart, with 0° to 40° of phase from one meta-atom to the next. Each skin takes the sign that
# turns the station's wave away from its own wall.
skins:
  - position: [18.55, 64, 5.5]
    spacingWavelengths: 0.5
    codebook: { horizontal: [0, -0.0222, -0.0444, -0.0667, -0.0889, -0.1111, -0.1333, -0.1556, -0.1778, -0.2, -0.2222] }
  - position: [61.45, 66, 5.5]
    spacingWavelengths: 0.5
    codebook: { horizontal: [0, 0.0222, 0.0444, 0.0667, 0.0889, 0.1111, 0.1333, 0.1556, 0.1778, 0.2, 0.2222] }
propagation: { maxDepth: 3, diffraction: false }
measurement: { snapshots: ideal, covariance: coherent }
chart:
  method: st-sne
  anchors: 0.15
  floorDb: 55
  kernel: exponential
  perplexity: 150
  start: nearest-anchor
  kernelWidthM: 1
  learningRate: 1000
  momentum: { initial: 0.6, final: 0.8, switchAt: 250 }
  exaggeration: { factor: 4, iterations: 100 }
  iterations: 2000
  tolerance: 1e-7
# A chart takes seconds with these settings. Use exhaustive for all 121 combinations.
search: { method: greedy, freshDraws: 3 }
