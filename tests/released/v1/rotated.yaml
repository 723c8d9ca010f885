output: rotated.apc
pids: [1]
system_wide: false
duration: 1.4
sample_rate: 0
counters: [Linux_load_threads]
rotate: {every: 1s, disk_cap: 8M}
