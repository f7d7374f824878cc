# The nine training sets whose figures docs/sim-to-real.md gives, with 8 seeds.
#   ./run sim_to_real --configfile benchmarks/sim_to_real.yaml --directory short
sim_to_real:
  cases:
    a: {real: [25, 1000]}
    b: {simulated: [500]}
    noise: {noise: [500]}
    c: {real: [25], simulated: [500]}
    d: null
  seeds: 8
