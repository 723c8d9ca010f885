output: compressed.apc
compress: true
command: [sh, -c, "faults_and_naps 20000 3; sleep 0.15"]
sample_rate: 2000
off_cpu: true
per_thread: false
counters: [Linux_meminfo_memfree]
