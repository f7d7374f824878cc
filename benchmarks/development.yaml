# The tasks on which the settings were chosen: HIT and CWRU at 0 hp, which no reported study uses.
#   ./run cross_rig sim_to_real --configfile benchmarks/development.yaml --directory development
simulated_rigs:
  cwru_twin: {grid: {rpm: [1797]}, samples: 24}
cross_rig:
  tasks:
    - source: {rig: cwru, fault_size: [0.007 in, 0.014 in, 0.021 in], load: 0}
      target: {rig: hit, fault_size: [2 deg, 5 deg, 8 deg], rpm: [600, 900, 1200]}
  methods: [ddatn]
  seeds: 2
  tsne_tasks: []
sim_to_real:
  data_sets:
    - real: {rig: cwru, fault_size: 0.014 in, load: 0}
      simulated: {rig: cwru_twin, fault_size: 0.36 mm}
    - real: {rig: cwru, fault_size: 0.021 in, load: 0}
      simulated: {rig: cwru_twin, fault_size: 0.53 mm}
  cases: {a: {real: 25}, b: {simulated: 500}, noise: null, c: {real: 25}, d: null, across_sizes: null}
  seeds: 5
