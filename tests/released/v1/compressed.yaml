output: compressed.apc
compress: true
command: [sh, -c, "three_quarters 150; faults_and_naps 5000 3; sleep 0.15"]
sample_rate: 2000
off_cpu: true
per_thread: false
counters: [Linux_meminfo_memfree]
