output: plain.apc
command: >-
  three_quarters 150; calls_and_marks 9;
  annotated 'spans frame 5' 'mark loaded 1' 'count items 4'; sleep 0.15
working_directory: .
sample_rate: low
call_graph: fp
kernel: false
events: [syscall/getppid, sched/sched_process_exec]
poll_rate: 50Hz
counters: [PERF_COUNT_SW_PAGE_FAULTS, Linux_load_threads, "filesystem_*", pid_headroom]
events_files: [events.xml]
buffer_mode: streaming
providers:
  fs_poll: {rate: 10}
  ftrace:
    options: {buffer_kib: 512}
