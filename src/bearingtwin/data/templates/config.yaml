# Your settings. They lie over bearingtwin's defaults, so this file needs only what differs.
#
#   1. List your files in recordings.csv, one a row.
#   2. Below, put the name that you gave your rig in place of my_rig.
#   3. In this folder, run `bearingtwin run twin`, or `cross_rig` or `sim_to_real` in place of `twin`.

version: 1 # of this file's format

recordings: recordings.csv # the sheet: CSV, TSV or xlsx

# Train on a labelled source, adapt to a target without its labels, and test on the target.
cross_rig:
  classes: [healthy, inner, outer] # the source needs them all; they may be your own
  tasks:
    # A rig is one of yours, its simulation (my_rig_twin), or a public one: cwru, uestc or hit.
    # Pick recordings by rpm, load and fault_size. A list, such as rpm: [600, 900], gives a task for each value.
    - source: {rig: my_rig_twin}
      target: {rig: my_rig}
  methods: [source_only, ddatn] # also ddc, ftnn, dtn, iwc and iwcm, or your own as FILE.py:Class
  # Methods that adapt would invent faults in a sound machine, so they name no class for an unlabelled
  # recording. If the target is sure to hold every class, in about equal shares, set this to true.
  target_has_every_class: false
  seeds: 3

# Learn from simulations of the target's bearing, on the tasks above.
twin:
  suites: null # leaves out the further tasks on public rigs

# Train on your recordings, on simulations of your bearing, and on both. Test on your recordings.
sim_to_real:
  data_sets:
    - real: {rig: my_rig}
      simulated: {rig: my_rig_twin}
  samples_per_class: {healthy: 200, inner: 200, outer: 200, ball: null} # null leaves a class out
  cases: # numbers of training samples
    a: {real: [25, 100]}
    b: {simulated: [150]}
    noise: {noise: [150]}
    c: {real: [25, 100], simulated: [150]}
    d: null
    across_sizes: null
  seeds: 3
