# yaml-language-server: $schema=../../scenario.schema.json
# Two 15 cm skins for the district, under real noise. Without diffraction a third of it is dark, as in the paper.
scene: { file: buildings.geojson }
stations:
  - { position: [40, 9.1, 8.5], azimuthDeg: 90 }
users: { area: [0, 0, 80, 110] }
# The paper's sites. The design may leave them; they get the paper's codebook, for comparison.
skins:
  - position: [18.55, 64, 5.5]
  - position: [61.45, 66, 5.5]
propagation: { diffraction: false }
design: { skins: 2, sizeM: 0.15 }
