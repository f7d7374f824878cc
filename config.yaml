# Every setting of bearingtwin, at its default. docs/config.md says how to change them: a config.yaml of your
# own, in the work folder or given with --configfile, needs only the settings that differ.

version: 1 # of this file's format

omc: null # your own OpenModelica compiler; null installs one from conda-forge on first need
device: auto # where to train: cpu, cuda, or auto for CUDA where it is present
recordings: null # a sheet of your own recordings, as `bearingtwin init` writes it; see docs/your-data.md

# Sweeps of the virtual test bench. Each is a rig that any study can name. docs/simulator.md lists the settings.
simulated_rigs:
  # The twin of CWRU's drive end. `unknowns` draws what is not known of a machine anew for each simulation, and
  # the forms narrow that to what CWRU's recordings at 0 hp show. Your own `ranges` win over both.
  cwru_twin:
    base:
      bearing: 6205
      seconds: 1
      measurement: {machine_noise_g: 0.063, shaft_tones_g: 0}
      machine: null
    faults: [healthy, inner, outer, ball]
    grid:
      rpm: [1772, 1750, 1730]
      defect.width_mm: [0.36, 0.53] # 0.014 and 0.021 in
    samples: 8 # for each fault and grid point
    ranges: {unknowns: true}
    forms: # the samples of a fault take those that apply to it in turn
      steady_load:
        faults: [healthy, inner, outer]
        ranges: &cwru
          load_n: {log_uniform: [500, 1000]}
          defect.tumble_widths: {uniform: [0, 4]}
          defect.tumble_turns: {log_uniform: [5, 50]}
          dynamics.resonance_hz: {uniform: [2500, 3600]}
          dynamics.clearance_um: {uniform: [-8, -3]}
          measurement.transmission: {log_uniform: [0.06, 0.2]}
          measurement.path_ripple_db: {uniform: [0, 3]}
          slip.cage_percent: {uniform: [0, 0.3]}
      turning_load: # which modulates an outer-race defect at the shaft's speed
        faults: [healthy, outer]
        ranges:
          <<: *cwru
          load_n: {log_uniform: [200, 600]}
          rotor.turning_load_n: {log_uniform: [250, 700]}
          defect.position_deg: {uniform: [-30, 30]}
          dynamics.clearance_um: {uniform: [-2, 3]}
          slip.jitter_rad: {uniform: [0.02, 0.05]}
          measurement.transmission: {log_uniform: [0.15, 0.45]}
      skidding_ball: # which strikes in bursts, on roughened races
        faults: [ball]
        ranges:
          <<: *cwru
          defect.tumble_widths: {uniform: [2, 10]}
          defect.skid_deg: {uniform: [30, 90]}
          defect.skid_turns: {log_uniform: [3, 10]}
          surfaces.roughness_um: {log_uniform: [0.06, 0.12]}
          measurement.transmission: {log_uniform: [0.06, 0.12]}

  # The demo's rigs. The first two stand in for measured ones, and the third is the twin of the first.
  demo_source:
    base: {bearing: 6205, rpm: 1750, seconds: 6, defects: [{width_mm: 0.53}], dynamics: {resonance_hz: 3300}}
    faults: [healthy, inner, outer, ball]
  demo_target:
    base:
      bearing: {balls: 8, ball_diameter_mm: 7.9, pitch_diameter_mm: 34.5}
      load_n: 700
      seconds: 6
      defects: [{width_mm: 0.55}]
      dynamics: {resonance_hz: 2100, damping_ratio: 0.07}
      measurement: {path_ripple_db: 4}
    faults: [healthy, inner, outer]
    grid: {rpm: [1000, 1400]}
  demo_twin:
    base: {bearing: 6205, rpm: 1750, seconds: 2, defects: [{width_mm: 0.53}], measurement: {shaft_tones_g: 0}, machine: null}
    faults: [healthy, inner, outer, ball]
    samples: 3
    ranges: {unknowns: true}
    forms: {steady_load: {ranges: *cwru}}

  # The four states at CWRU's speed without load, for the `validate` target.
  four_states:
    base: {bearing: 6205, rpm: 1797, seconds: 5, defects: [{width_mm: 0.53}]}
    faults: [healthy, inner, outer, ball]

# Each rig of the sheet has a simulated twin, RIG_twin: this sweep with that rig's bearing, at each of its speeds.
rig_twin:
  base: {seconds: 2}
  faults: [healthy, inner, outer, ball]
  samples: 4
  ranges: {unknowns: true} # the load, resonance, clearance, slip, path to the sensor and a quiet machine

# Liao et al.: train on a labelled rig, adapt to an unlabelled one.
cross_rig:
  # A list in place of one value, or `variants`, makes a sweep; see docs/benchmark.md.
  classes: [healthy, inner, outer] # a class may name a size too, as in `inner 0.007 in`
  target_classes: [] # where they are not the source's: fewer, or some that the source lacks
  # Each entry gives a task from every condition of its source to every other condition of its target.
  # With `sources: pooled` or `sources: multiple`, all the source's conditions train together.
  # A rig is cwru, uestc, hit, one of bearing-datasets, one of simulated_rigs, one of the sheet, or its twin.
  # Conditions are fault_size, load (hp for CWRU) and rpm.
  tasks:
    - source: {rig: cwru, fault_size: [0.007 in, 0.014 in, 0.021 in], load: [1, 2, 3]}
      target: {rig: uestc, rpm: [800, 1000, 1200, 1400]}
  windows:
    samples: 2048
    sample_rate_hz: 12000 # every recording is resampled to this
    train_share: 0.5 # the first part of each recording trains, and the rest tests
    split: null # in time, by bearing, or null: by bearing for each class that has two
  source_windows_per_class: 100
  target_windows_per_class: 50 # as many to adapt to, and as many to test on
  snr_db: null # of white noise that is added to the target's windows
  source_snr_db: null
  methods: [source_only, ddc, ftnn, dtn, iwc, iwcm, ddatn] # docs/benchmark.md has more; your own is FILE.py:Class
  method_settings: {} # keyword arguments for each method, such as {DANN: {trade_off: 0.5}}
  # Methods that adapt take the target to hold every class, and would invent faults in a sound machine.
  # So they name no class for an unlabelled recording, unless you say here that this is true of your target.
  target_has_every_class: false
  seeds: 10 # runs of each task and method, with seeds 0, 1, ...
  training:
    input: time # what the network sees of a window: time, spectrum or orders
    network: envelope # or cnn, plain_cnn, wdcnn, resnet18, or your own, as FILE.py:Class
    network_settings: {} # its keyword arguments
    hidden_units: 64 # of the classifier that follows the network
    steps: 200
    batch_size: 32 # from each domain
    learning_rate: 0.001 # of Adam
    schedule: constant # or one_cycle, in which the rate rises to that value and falls to zero
  adaptation:
    trade_off: 1.0 # λ
    warm_up_steps: 40 # trained on the source's labels alone, so that soft labels mean something
    bandwidths: [0.25, 0.5, 1, 2, 4] # of the Gaussian kernels, times the batch's mean squared distance
  tsne_tasks: [33, 36] # their seed 0 is plotted: task numbers, or `all`; a number past the end stands for the last task

# The field's standard tasks and baselines. docs/benchmark.md describes them.
# Any setting of `cross_rig` that you put directly in this section, such as `seeds: 1`, holds for every suite.
benchmark:
  grid: standard # about an hour on two cores; `full` is for a cluster
  base: # what a suite has unless it says otherwise. Chosen on HIT's and UESTC's speeds.
    windows: {samples: 1024, sample_rate_hz: 12000, train_share: 0.5}
    source_windows_per_class: 400
    target_windows_per_class: 200
    methods: [source_only, dann, ddatn]
    seeds: 3
    training: {network: wdcnn, hidden_units: 100, steps: 300, batch_size: 32, learning_rate: 0.005, schedule: one_cycle}
    adaptation: {trade_off: 1.0, warm_up_steps: 40, bandwidths: [0.25, 0.5, 1, 2, 4]}
    tsne_tasks: []
  suites: # null leaves one out
    cwru_loads:
      classes: [healthy, inner 0.007 in, inner 0.014 in, inner 0.021 in, outer 0.007 in, outer 0.014 in,
        outer 0.021 in, ball 0.007 in, ball 0.014 in, ball 0.021 in]
      tasks: [{source: &loads {rig: cwru, load: [0, 1, 2, 3]}, target: *loads}]
      methods: &every_method [source_only, mixstyle, group_dro, adabn, coral, ddc, dan, jmmd, lmmd, ftnn, dtn, iwc,
        iwcm, ddatn, dann, cdan, mcd, mdd, pada, osbp]
      variants:
        time: {training: {input: time}}
        spectrum: {training: {input: spectrum}, methods: [source_only, adabn, coral, dan, jmmd, dann, cdan]}
    cross_rig: # the 36 tasks of Liao et al., trained as in the section `cross_rig`
      classes: [healthy, inner, outer]
      tasks:
        - source: {rig: cwru, fault_size: [0.007 in, 0.014 in, 0.021 in], load: [1, 2, 3]}
          target: {rig: uestc, rpm: [800, 1000, 1200, 1400]}
      windows: {samples: 2048}
      source_windows_per_class: 100
      target_windows_per_class: 50
      methods: [source_only, ddatn]
      training: {hidden_units: 64, steps: 200, learning_rate: 0.001, schedule: constant}
      variants:
        papers_cnn: {training: {network: plain_cnn, input: time}}
        ours: {training: {network: envelope, input: time}}
        orders: {training: {network: cnn, input: orders}}
    paderborn: # three sound bearings, and six that were damaged in life tests
      classes: [healthy, inner, outer]
      tasks:
        - source: &nine_bearings
            rig: paderborn
            rpm: [900, 1500]
            among: {bearing_id: [K001, K002, K003, KA04, KA15, KA22, KI04, KI14, KI16]}
          target: *nine_bearings
      windows: {samples: 4096, sample_rate_hz: 16000, split: [by bearing, in time]}
      variants: {time: {}, orders: {training: {network: cnn, input: orders}}}
  full: # laid over `base` and the suites with `grid: full`
    base: {methods: *every_method, seeds: 10}
    suites:
      cwru_loads:
        training: {network: [wdcnn, cnn, plain_cnn, resnet18], input: [time, spectrum, orders]}
        variants: null
      cross_rig:
        methods: *every_method
        variants:
          papers_cnn: null
          orders: null
          ours: {methods: [source_only, adabn, coral, ddc, dan, jmmd, lmmd, ftnn, dtn, iwc, iwcm, ddatn, dann, cdan, mcd, mdd]}
          others: {training: {network: [plain_cnn, cnn, wdcnn, resnet18], input: [time, spectrum, orders]}}

# Ruan et al.: train a LeNet on real, simulated and mixed samples, and test it on real ones.
sim_to_real:
  data_sets:
    - real: {rig: cwru, fault_size: 0.014 in, load: [1, 2, 3]}
      simulated: {rig: cwru_twin, fault_size: 0.36 mm}
    - real: {rig: cwru, fault_size: 0.021 in, load: [1, 2, 3]}
      simulated: {rig: cwru_twin, fault_size: 0.53 mm}
  windows: {samples: 4096, sample_rate_hz: 12000, train_share: 0.5, split: null}
  # The test set, and each pool that training samples are drawn from (Table 4).
  samples_per_class: {healthy: 409, ball: 197, inner: 197, outer: 197}
  spectrum: envelope # the features' amplitudes come from this one: envelope or raw
  # Numbers of training samples. Each case trains every combination of its lists; null leaves a case out.
  cases:
    a: {real: [25, 50, 75, 100, 150, 250, 500, 1000]}
    b: {simulated: [25, 50, 75, 100, 150, 250, 500, 1000]}
    noise: {noise: [25, 50, 75, 100, 150, 250, 500, 1000]}
    c: {real: [25, 50, 75, 100, 150, 250, 500], simulated: [50, 150, 500]}
    d: {real: [25, 50, 75], simulated: [25, 50, 75, 100, 150, 250, 500]}
    across_sizes: {other: [500], simulated: [0, 500]} # `other` is real samples of another data set
  # Samples that are added to real ones first take on the levels of those. null adds them directly, as the paper does.
  calibration:
    variation: 2.5 # their loudness may scatter this many times as much as that of the real ones
    controls: true # repeat case c's fewest real samples directly, and with noise for the simulations
  seeds: 20
  training:
    steps: 150
    batch_size: 110
    learning_rate: 0.0006
  lenet: # Table 1
    first_kernel: 5
    second_kernel: 3
    first_filters: 128
    second_filters: 256
    dense_units: 512
    drop_rate: 0.55

# Particle swarm search over Table 1, starting from the values above. It never sees the test windows.
tune:
  particles: 10
  generations: 8 # raising this continues the search
  seed: 0
  samples: {real: 25, simulated: 150} # that each trial trains on, for each data set
  validation_share: 0.4 # the end of each recording's training part
  ranges: # searched on a logarithmic scale; null leaves one at its value above
    drop_rate: [0.1, 0.8]
    learning_rate: [0.0001, 0.005]
    first_kernel: [3, 7]
    second_kernel: [1, 3]
    first_filters: [16, 192]
    second_filters: [32, 384]
    batch_size: [16, 160]
    dense_units: [64, 1024]

# Our own method: learn from a simulated twin of the target, then adapt to the target's unlabelled windows.
# It runs the tasks of `cross_rig`, with that section's windows and seeds. docs/twin.md describes it.
twin:
  methods: [twin, twin_alone, twin_source, envelope_rule]
  # Further tasks, each suite with its own classes. null leaves one out, or all of them.
  suites:
    hit:
      classes: [healthy, inner, outer]
      tasks:
        - source: &one_source {rig: cwru, fault_size: 0.021 in, load: 3}
          target: &hit_speeds {rig: hit, rpm: [600, 900, 1200]}
    four_classes:
      classes: [healthy, inner, outer, ball]
      tasks:
        - source: {rig: cwru, fault_size: 0.021 in, load: 0}
          target: {rig: cwru, fault_size: 0.014 in, load: [1, 2, 3]}
        - source: {rig: cwru, fault_size: 0.014 in, load: 0}
          target: {rig: cwru, fault_size: 0.021 in, load: [1, 2, 3]}
    # As in a plant, few or none of the windows to adapt to are faulty. The test windows hold every class.
    mostly_healthy:
      classes: [healthy, inner, outer]
      healthy_share: 0.9
      tasks: &plant_tasks
        - {source: *one_source, target: {rig: uestc, rpm: [800, 1000, 1200, 1400]}}
        - {source: *one_source, target: *hit_speeds}
    all_healthy: {classes: [healthy, inner, outer], healthy_share: 1, tasks: *plant_tasks}
  # Each twin is this many runs of the bench, recorded this many times with other noise, tones and sensors.
  per_class: {simulations: 16, recordings: 250}
  training: {steps: 250, batch_size: 48, learning_rate: 0.002, input_noise: 0.7}
  adaptation:
    steps: 100
    batch_size: 48
    learning_rate: 0.003
    input_noise: 0.3 # added to the standardised evidence
    trade_off: 1.0 # λ of IDMMD
    bandwidths: [0.25, 0.5, 1, 2, 4]

# The archive of the target `trend`. The settings are the options of `bearingtwin trend`; see docs/trend.md.
trend:
  sheet: null # a recordings sheet with assets, points and times
  folders: [] # or folders, each of which is one measuring point
  asset: "" # the machine of all points that name none
  rpm: null
  tacho: null # the channel that gives the speed
  pulses: 1 # of the tacho, in one turn
  bearing: null # a designation or a geometry
  channel: null # null for every vibration channel
  sample_rate_hz: null # where the files do not say
  unit: null # likewise: g, m/s2, mm/s or a sensitivity such as 100mV/g
  machine: {gear_teeth: [], vanes: [], drive_hz: null, machine_class: null}

# The rigs that `validate` draws side by side, one recording of each state.
validation:
  simulated: {rig: four_states}
  measured: {rig: cwru, fault_size: 0.021 in, load: 0}
  # The measured rig is also compared with its twin, and so is each of these that your sheet lists or that
  # bearing-datasets has built.
  further_rigs: [paderborn, mfpt, ims]

plots:
  class_colours: {healthy: "#0072B2", inner: "#D55E00", outer: "#009E73", ball: "#CC79A7"}
  dpi: 150
  tsne_of_every_run: demo # true plots every task, method and seed; demo does so for that target; false never

# The two small targets. Each is laid over the `cross_rig` and `sim_to_real` sections above.
demo:
  cross_rig:
    tasks:
      - source: {rig: demo_source}
        target: {rig: demo_target, rpm: [1000, 1400]}
    seeds: 2
    tsne_tasks: [2]
  sim_to_real:
    data_sets:
      - real: {rig: demo_source}
        simulated: {rig: demo_twin}
    cases: &few_cases
      a: {real: [25, 100]}
      b: {simulated: [25, 150]}
      noise: {noise: [25, 150]}
      c: {real: [25, 100], simulated: [150]}
      d: {real: [25], simulated: [25, 150]}
      across_sizes: null
    seeds: 2

quick:
  cross_rig:
    tasks:
      - source: {rig: cwru, fault_size: [0.007 in, 0.014 in, 0.021 in], load: 3}
        target: {rig: uestc, rpm: [800, 1400]}
    seeds: 2
    tsne_tasks: [6]
  sim_to_real:
    data_sets:
      - real: {rig: cwru, fault_size: 0.021 in, load: 3}
        simulated: {rig: cwru_twin, fault_size: 0.53 mm, rpm: 1730}
    cases: *few_cases
    seeds: 2

# `./run detector` builds the detector of `bearingtwin diagnose`. These settings give the one in the package.
detector:
  seed: 0
  bearings: 32          # each is simulated with seven kinds of damage
  machines: 700         # random machines for each bearing
  members: 4            # networks, whose probabilities are averaged
  width: 88
  training: {steps: 10000, batch_size: 64, learning_rate: 0.004}
