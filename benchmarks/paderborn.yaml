# Do simulations help on bearings that the model has never seen? Nine of Paderborn's bearings: three sound, and
# six that were damaged in life tests. Each fold tests on one bearing of each class, and trains on the other six.
# It needs the rig `paderborn`: build it with `bearing-datasets build paderborn`, or list your copies in a sheet.
#   ./run sim_to_real --configfile benchmarks/paderborn.yaml --directory paderborn
simulated_rigs:
  paderborn_bench: # it knows the bearing and the speed, and nothing that was measured
    base:
      bearing: {balls: 8, ball_diameter_mm: 6.75, pitch_diameter_mm: 28.55}
      rpm: 1500
      seconds: 1
    faults: [healthy, inner, outer]
    samples: 24
    ranges: {unknowns: true}
sim_to_real:
  data_sets:
    - &fold
      real:
        rig: paderborn
        rpm: 1500
        among: {bearing_id: [K001, K002, K003, KA04, KA15, KA22, KI04, KI14, KI16]}
      simulated: {rig: paderborn_bench}
      test_bearings: [K001, KA04, KI04]
    - {<<: *fold, test_bearings: [K002, KA15, KI14]}
    - {<<: *fold, test_bearings: [K003, KA22, KI16]}
  samples_per_class: {healthy: 200, inner: 200, outer: 200, ball: null}
  cases:
    a: {real: [25, 500]}
    b: {simulated: [500]}
    noise: null
    c: {real: [25, 500], simulated: [500]}
    d: null
    across_sizes: null
  seeds: 4
