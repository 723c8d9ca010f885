<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="Perf Software" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="PERF_COUNT_SW_CPU_CLOCK" event="0x0" title="Clock" name="CPU clock" class="delta" total_bits="64" units="s" multiplier="0.000000001" description="Time on this CPU's high-resolution clock while a target ran; all time, if system-wide" />
    <event counter="PERF_COUNT_SW_TASK_CLOCK" event="0x1" title="Clock" name="Task clock" class="delta" total_bits="64" units="s" multiplier="0.000000001" description="Time for which a target was scheduled on this CPU; all time, if system-wide" />
    <event counter="PERF_COUNT_SW_PAGE_FAULTS" event="0x2" title="Faults" name="Page faults" class="delta" total_bits="64" default="yes" description="Page faults of every kind" />
    <event counter="PERF_COUNT_SW_CONTEXT_SWITCHES" event="0x3" title="Scheduler" name="Context switches" class="delta" total_bits="64" default="yes" description="Times that a thread gave up this CPU or was preempted" />
    <event counter="PERF_COUNT_SW_CPU_MIGRATIONS" event="0x4" title="Scheduler" name="Migrations" class="delta" total_bits="64" default="yes" description="Times that a thread moved to this CPU from another" />
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MIN" event="0x5" title="Faults" name="Minor page faults" class="delta" total_bits="64" description="Page faults that were served from memory" />
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MAJ" event="0x6" title="Faults" name="Major page faults" class="delta" total_bits="64" description="Page faults that waited for storage" />
    <event counter="PERF_COUNT_SW_ALIGNMENT_FAULTS" event="0x7" title="Faults" name="Alignment faults" class="delta" total_bits="64" description="Unaligned accesses that the kernel had to complete" />
    <event counter="PERF_COUNT_SW_EMULATION_FAULTS" event="0x8" title="Faults" name="Emulation faults" class="delta" total_bits="64" description="Instructions that the kernel had to emulate" />
  </category>
  <category name="Perf Schedule">
    <event counter="Linux_cpu_wait_contention" title="CPU Contention" name="Wait" class="activity" derived="yes" rendering_type="bar" average_selection="yes" percentage="yes" multiplier="0.0001" color="0x004080d8" description="Time that a thread waited for a CPU, which Streamline works out from the schedule" />
    <event counter="Linux_cpu_wait_io" title="CPU I/O" name="Wait" class="activity" derived="yes" rendering_type="bar" average_selection="yes" percentage="yes" multiplier="0.0001" color="0x00a83030" description="Time that a thread waited for I/O, which Streamline works out from the schedule" />
  </category>
  <counter_set name="Perf_Hardware_cnt" count="6" />
  <category name="Perf_Hardware" counter_set="Perf_Hardware_cnt" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="Perf_Hardware_ccnt" event="0x0" title="Cycles (Perf_Hardware)" name="CPU cycles" units="cycles" default="yes" total_bits="64" description="Clock cycles of the core" />
    <event event="0x0" title="Cycles (Perf_Hardware)" name="CPU_CYCLES" description="Clock cycles of the core" />
    <event event="0x1" title="Instructions (Perf_Hardware)" name="INSTRUCTIONS" description="Instructions that completed" />
    <event event="0x2" title="Cache (Perf_Hardware)" name="CACHE_REFERENCES" description="Cache accesses, usually of the last level" />
    <event event="0x3" title="Cache (Perf_Hardware)" name="CACHE_MISSES" description="Cache misses, usually of the last level" />
    <event event="0x4" title="Branches (Perf_Hardware)" name="BRANCH_INSTRUCTIONS" description="Branches that completed" />
    <event event="0x5" title="Branches (Perf_Hardware)" name="BRANCH_MISSES" description="Branches that were predicted wrongly" />
    <event event="0x6" title="Cycles (Perf_Hardware)" name="BUS_CYCLES" description="Clock cycles of the bus" />
    <event event="0x7" title="Stalls (Perf_Hardware)" name="STALLED_CYCLES_FRONTEND" description="Cycles in which the front end had nothing to issue" />
    <event event="0x8" title="Stalls (Perf_Hardware)" name="STALLED_CYCLES_BACKEND" description="Cycles in which the back end could take nothing" />
    <event event="0x9" title="Cycles (Perf_Hardware)" name="REF_CYCLES" description="Cycles of a clock that frequency scaling leaves alone" />
  </category>
  <category name="Perf_Hardware: Events" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="Perf_Hardware_CPU_CYCLES" event="0x0" title="Cycles (Perf_Hardware)" name="CPU_CYCLES" total_bits="64" description="Clock cycles of the core" />
    <event counter="Perf_Hardware_INSTRUCTIONS" event="0x1" title="Instructions (Perf_Hardware)" name="INSTRUCTIONS" total_bits="64" description="Instructions that completed" />
    <event counter="Perf_Hardware_CACHE_REFERENCES" event="0x2" title="Cache (Perf_Hardware)" name="CACHE_REFERENCES" total_bits="64" description="Cache accesses, usually of the last level" />
    <event counter="Perf_Hardware_CACHE_MISSES" event="0x3" title="Cache (Perf_Hardware)" name="CACHE_MISSES" total_bits="64" description="Cache misses, usually of the last level" />
    <event counter="Perf_Hardware_BRANCH_INSTRUCTIONS" event="0x4" title="Branches (Perf_Hardware)" name="BRANCH_INSTRUCTIONS" total_bits="64" description="Branches that completed" />
    <event counter="Perf_Hardware_BRANCH_MISSES" event="0x5" title="Branches (Perf_Hardware)" name="BRANCH_MISSES" total_bits="64" description="Branches that were predicted wrongly" />
    <event counter="Perf_Hardware_BUS_CYCLES" event="0x6" title="Cycles (Perf_Hardware)" name="BUS_CYCLES" total_bits="64" description="Clock cycles of the bus" />
    <event counter="Perf_Hardware_STALLED_CYCLES_FRONTEND" event="0x7" title="Stalls (Perf_Hardware)" name="STALLED_CYCLES_FRONTEND" total_bits="64" description="Cycles in which the front end had nothing to issue" />
    <event counter="Perf_Hardware_STALLED_CYCLES_BACKEND" event="0x8" title="Stalls (Perf_Hardware)" name="STALLED_CYCLES_BACKEND" total_bits="64" description="Cycles in which the back end could take nothing" />
    <event counter="Perf_Hardware_REF_CYCLES" event="0x9" title="Cycles (Perf_Hardware)" name="REF_CYCLES" total_bits="64" description="Cycles of a clock that frequency scaling leaves alone" />
    <event counter="Perf_Hardware_L1D_READS" title="Cache (Perf_Hardware)" name="L1D_READS" total_bits="64" description="Reads from the level 1 data cache" />
    <event counter="Perf_Hardware_L1I_READS" title="Cache (Perf_Hardware)" name="L1I_READS" total_bits="64" description="Reads from the level 1 instruction cache" />
    <event counter="Perf_Hardware_LL_READS" title="Cache (Perf_Hardware)" name="LL_READS" total_bits="64" description="Reads from the last-level cache" />
    <event counter="Perf_Hardware_DTLB_READS" title="TLB (Perf_Hardware)" name="DTLB_READS" total_bits="64" description="Reads from the data TLB" />
    <event counter="Perf_Hardware_ITLB_READS" title="TLB (Perf_Hardware)" name="ITLB_READS" total_bits="64" description="Reads from the instruction TLB" />
    <event counter="Perf_Hardware_L1D_READ_MISSES" title="Cache (Perf_Hardware)" name="L1D_READ_MISSES" total_bits="64" description="Reads that missed the level 1 data cache" />
    <event counter="Perf_Hardware_L1I_READ_MISSES" title="Cache (Perf_Hardware)" name="L1I_READ_MISSES" total_bits="64" description="Reads that missed the level 1 instruction cache" />
    <event counter="Perf_Hardware_LL_READ_MISSES" title="Cache (Perf_Hardware)" name="LL_READ_MISSES" total_bits="64" description="Reads that missed the last-level cache" />
    <event counter="Perf_Hardware_DTLB_READ_MISSES" title="TLB (Perf_Hardware)" name="DTLB_READ_MISSES" total_bits="64" description="Reads that missed the data TLB" />
    <event counter="Perf_Hardware_ITLB_READ_MISSES" title="TLB (Perf_Hardware)" name="ITLB_READ_MISSES" total_bits="64" description="Reads that missed the instruction TLB" />
  </category>
  <category name="Perf_Hardware: Metrics" per_cpu="yes">
    <event counter="Perf_Hardware_metric_ipc" formula="{Perf_Hardware_INSTRUCTIONS} / {Perf_Hardware_ccnt}" metric_groups="general,basic,workflow_topdown_basic,workflow_all" title="Throughput (Perf_Hardware)" name="IPC" class="absolute" display="average" description="Instructions completed in a cycle" />
    <event counter="Perf_Hardware_metric_cpi" formula="{Perf_Hardware_ccnt} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="general,workflow_all" title="Throughput (Perf_Hardware)" name="CPI" class="absolute" display="average" description="Cycles spent on an instruction" />
    <event counter="Perf_Hardware_metric_branch_miss_rate" formula="100 * {Perf_Hardware_BRANCH_MISSES} / {Perf_Hardware_BRANCH_INSTRUCTIONS}" metric_groups="miss_ratio,branch_effectiveness,workflow_all" title="Branch miss rate (Perf_Hardware)" name="Branches" class="absolute" display="average" units="%" description="Branches that were predicted wrongly, as a share of all" />
    <event counter="Perf_Hardware_metric_branch_mpki" formula="1000 * {Perf_Hardware_BRANCH_MISSES} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="mpki,branch_effectiveness,workflow_all" title="Branch MPKI (Perf_Hardware)" name="Branches" class="absolute" display="average" units="MPKI" description="Branches that were predicted wrongly, in a thousand instructions" />
    <event counter="Perf_Hardware_metric_cache_miss_rate" formula="100 * {Perf_Hardware_CACHE_MISSES} / {Perf_Hardware_CACHE_REFERENCES}" metric_groups="miss_ratio,ll_cache_effectiveness,workflow_all" title="Cache miss rate (Perf_Hardware)" name="Last level" class="absolute" display="average" units="%" description="Accesses that missed the cache, as a share of all" />
    <event counter="Perf_Hardware_metric_cache_mpki" formula="1000 * {Perf_Hardware_CACHE_MISSES} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="mpki,ll_cache_effectiveness,workflow_all" title="Cache MPKI (Perf_Hardware)" name="Last level" class="absolute" display="average" units="MPKI" description="Accesses that missed the cache, in a thousand instructions" />
    <event counter="Perf_Hardware_metric_l1d_cache_miss_rate" formula="100 * {Perf_Hardware_L1D_READ_MISSES} / {Perf_Hardware_L1D_READS}" metric_groups="miss_ratio,l1d_cache_effectiveness,workflow_all" title="Cache miss rate (Perf_Hardware)" name="L1 data" class="absolute" display="average" units="%" description="Reads that missed the L1 data cache, as a share of all" />
    <event counter="Perf_Hardware_metric_l1d_cache_mpki" formula="1000 * {Perf_Hardware_L1D_READ_MISSES} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="mpki,l1d_cache_effectiveness,workflow_all" title="Cache MPKI (Perf_Hardware)" name="L1 data" class="absolute" display="average" units="MPKI" description="Reads that missed the L1 data cache, in a thousand instructions" />
    <event counter="Perf_Hardware_metric_dtlb_miss_rate" formula="100 * {Perf_Hardware_DTLB_READ_MISSES} / {Perf_Hardware_DTLB_READS}" metric_groups="miss_ratio,dtlb_effectiveness,workflow_all" title="TLB miss rate (Perf_Hardware)" name="Data" class="absolute" display="average" units="%" description="Reads that missed the data TLB, as a share of all" />
    <event counter="Perf_Hardware_metric_dtlb_mpki" formula="1000 * {Perf_Hardware_DTLB_READ_MISSES} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="mpki,dtlb_effectiveness,workflow_all" title="TLB MPKI (Perf_Hardware)" name="Data" class="absolute" display="average" units="MPKI" description="Reads that missed the data TLB, in a thousand instructions" />
    <event counter="Perf_Hardware_metric_itlb_mpki" formula="1000 * {Perf_Hardware_ITLB_READ_MISSES} / {Perf_Hardware_INSTRUCTIONS}" metric_groups="mpki,itlb_effectiveness,workflow_all" title="TLB MPKI (Perf_Hardware)" name="Instruction" class="absolute" display="average" units="MPKI" description="Fetches that missed the instruction TLB, in a thousand instructions" />
    <event counter="Perf_Hardware_metric_frontend_stalled_cycles" formula="100 * {Perf_Hardware_STALLED_CYCLES_FRONTEND} / {Perf_Hardware_ccnt}" metric_groups="cycle_accounting,basic,workflow_topdown_basic,workflow_all" title="Stalled cycles (Perf_Hardware)" name="Front end" class="absolute" display="average" units="%" description="Cycles in which the front end had nothing to issue" />
    <event counter="Perf_Hardware_metric_backend_stalled_cycles" formula="100 * {Perf_Hardware_STALLED_CYCLES_BACKEND} / {Perf_Hardware_ccnt}" metric_groups="cycle_accounting,basic,workflow_topdown_basic,workflow_all" title="Stalled cycles (Perf_Hardware)" name="Back end" class="absolute" display="average" units="%" description="Cycles in which the back end could take nothing" />
  </category>
  <category name="Perf_Hardware: Kernel" per_cpu="yes">
    <event counter="Perf_Hardware_freq" title="Clock (Perf_Hardware)" name="Frequency" class="absolute" display="maximum" units="Hz" description="The core's clock frequency" />
    <event counter="Perf_Hardware_idle" title="Idle (Perf_Hardware)" name="State" class="absolute" display="maximum" description="0 while the core runs, else 1 more than the number of its idle state" />
    <event counter="Perf_Hardware_irq" title="Interrupts (Perf_Hardware)" name="IRQ" class="delta" supports_event_based_sampling="yes" description="Interrupts from devices" />
    <event counter="Perf_Hardware_softirq" title="Interrupts (Perf_Hardware)" name="SoftIRQ" class="delta" supports_event_based_sampling="yes" description="Runs of deferred interrupt work" />
    <event counter="Perf_Hardware_switch" title="Scheduler (Perf_Hardware)" name="Switch" class="delta" supports_event_based_sampling="yes" description="Switches from one task to another" />
    <event counter="Perf_Hardware_user" title="CPU Activity" name="User" class="activity" derived="yes" rendering_type="bar" average_selection="yes" average_cores="yes" percentage="yes" multiplier="0.0001" color="0x0040a860" description="The share of time in this mode, which Streamline works out from the schedule" />
    <event counter="Perf_Hardware_system" title="CPU Activity" name="System" class="activity" derived="yes" rendering_type="bar" average_selection="yes" average_cores="yes" percentage="yes" multiplier="0.0001" color="0x00d05848" description="The share of time in this mode, which Streamline works out from the schedule" />
  </category>
  <category name="Ftrace">
    <event counter="ftrace_kmem_kmalloc" title="Kmem" name="kmalloc" class="incident" units="B" tracepoint="kmem/kmalloc" arg="bytes_alloc" regex="^kmalloc: .*bytes_alloc=([0-9]+)" description="Memory that the kernel took with kmalloc" />
    <event counter="ftrace_ext4_ext4_da_write" title="Ext4" name="ext4_da_write" class="incident" units="B" tracepoint="ext4/ext4_da_write_end" arg="len" regex="^ext4_da_write_end: .*len ([0-9]+)" description="Buffered writes to ext4" />
    <event counter="ftrace_f2fs_f2fs_write" title="F2FS" name="f2fs_write" class="incident" units="B" tracepoint="f2fs/f2fs_write_end" arg="len" regex="^f2fs_write_end: .*len [= ]*([0-9]+)" description="Buffered writes to F2FS" />
    <event counter="ftrace_power_clock_set_rate" title="Power" name="clock_set_rate" class="absolute" units="Hz" tracepoint="power/clock_set_rate" arg="state" regex="^clock_set_rate: .*state=([0-9]+)" description="The rate that a clock was last given" />
    <event counter="ftrace_block_block_rq_complete" title="Block" name="block_rq_complete" class="incident" tracepoint="block/block_rq_complete" regex="^block_rq_complete:" description="Requests that block devices finished" />
    <event counter="ftrace_block_block_rq_issue" title="Block" name="block_rq_issue" class="incident" tracepoint="block/block_rq_issue" regex="^block_rq_issue:" description="Requests that block devices were sent" />
    <event counter="ftrace_power_cpu_idle" title="Power" name="cpu_idle" class="incident" tracepoint="power/cpu_idle" regex="^cpu_idle:" description="Times that a CPU went idle or woke" />
    <event counter="ftrace_power_cpu_frequency" title="Clock" name="Frequency" class="absolute" units="Hz" multiplier="1000" per_cpu="yes" proc="no" series_composition="overlay" average_cores="yes" tracepoint="power/cpu_frequency" arg="state" regex="^cpu_frequency: .*state=([0-9]+)" description="The frequency that a CPU was last given" />
  </category>
  <category name="Atrace">
    <event counter="atrace_enable" title="Android" name="Atrace" description="Record the trace sections that are already on" />
    <event counter="atrace_graphics" flag="0x2" title="Atrace" name="Graphics" description="Trace sections of composition and rendering" />
    <event counter="atrace_input" flag="0x4" title="Atrace" name="Input" description="Trace sections of input events" />
    <event counter="atrace_view" flag="0x8" title="Atrace" name="View" description="Trace sections of the view system" />
    <event counter="atrace_webview" flag="0x10" title="Atrace" name="Webview" description="Trace sections of WebView" />
    <event counter="atrace_window_manager" flag="0x20" title="Atrace" name="Window manager" description="Trace sections of the window manager" />
    <event counter="atrace_activity_manager" flag="0x40" title="Atrace" name="Activity manager" description="Trace sections of the activity manager" />
    <event counter="atrace_sync_manager" flag="0x80" title="Atrace" name="Sync manager" description="Trace sections of the sync manager" />
    <event counter="atrace_audio" flag="0x100" title="Atrace" name="Audio" description="Trace sections of audio" />
    <event counter="atrace_video" flag="0x200" title="Atrace" name="Video" description="Trace sections of video" />
    <event counter="atrace_camera" flag="0x400" title="Atrace" name="Camera" description="Trace sections of the camera" />
    <event counter="atrace_hal" flag="0x800" title="Atrace" name="Hal" description="Trace sections of hardware modules" />
    <event counter="atrace_app" flag="0x1000" title="Atrace" name="App" description="Trace sections of applications: those in ftrace.atrace_apps, else all" />
    <event counter="atrace_resources" flag="0x2000" title="Atrace" name="Resources" description="Trace sections of resource loading" />
    <event counter="atrace_dalvik" flag="0x4000" title="Atrace" name="Dalvik" description="Trace sections of the Java runtime" />
    <event counter="atrace_rs" flag="0x8000" title="Atrace" name="Rs" description="Trace sections of RenderScript" />
    <event counter="atrace_bionic" flag="0x10000" title="Atrace" name="Bionic" description="Trace sections of the C library" />
    <event counter="atrace_power" flag="0x20000" title="Atrace" name="Power" description="Trace sections of power management" />
  </category>
  <category name="Memory">
    <event counter="Linux_meminfo_memused2" title="Memory" name="Used" class="absolute" units="B" default="yes" description="All memory that is not free, caches included" />
    <event counter="Linux_meminfo_memfree" title="Memory" name="Free" class="absolute" units="B" display="minimum" description="Memory that holds nothing" />
    <event counter="Linux_meminfo_memavailable" title="Memory" name="Available" class="absolute" units="B" display="minimum" default="yes" description="What programs could have without swapping" />
    <event counter="Linux_meminfo_bufferram" title="Memory" name="Buffers" class="absolute" units="B" description="Cached blocks of raw devices" />
    <event counter="Linux_meminfo_cached" title="Memory" name="Cached" class="absolute" units="B" description="Cached files, and shared memory" />
    <event counter="Linux_meminfo_slab" title="Memory" name="Slab" class="absolute" units="B" description="The kernel's own objects" />
    <event counter="Linux_meminfo_anon" title="Memory" name="Anonymous" class="absolute" units="B" description="Heaps and stacks of programs" />
    <event counter="Linux_meminfo_shmem" title="Memory" name="Shared" class="absolute" units="B" description="Shared memory and tmpfs" />
    <event counter="Linux_meminfo_dirty" title="Memory" name="Dirty" class="absolute" units="B" description="Changes that wait to be written to disk" />
    <event counter="Linux_meminfo_swapused" title="Memory" name="Swap used" class="absolute" units="B" description="Swap space in use" />
  </category>
  <category name="Network">
    <event counter="Linux_net_rx" title="Network" name="Receive" class="delta" units="B" default="yes" description="Bytes received by all interfaces, loopback included" />
    <event counter="Linux_net_tx" title="Network" name="Transmit" class="delta" units="B" default="yes" description="Bytes sent by all interfaces, loopback included" />
    <event counter="Linux_net_rx_packets" title="Network packets" name="Receive" class="delta" description="Packets received by all interfaces" />
    <event counter="Linux_net_tx_packets" title="Network packets" name="Transmit" class="delta" description="Packets sent by all interfaces" />
  </category>
  <category name="Disks">
    <event counter="Linux_block_rq_rd" title="Disk I/O" name="Read" class="delta" units="B" default="yes" description="Bytes read from all disks, each counted once" />
    <event counter="Linux_block_rq_wr" title="Disk I/O" name="Write" class="delta" units="B" default="yes" description="Bytes written to all disks, each counted once" />
    <event counter="Linux_block_rq_rd_ops" title="Disk requests" name="Read" class="delta" description="Reads that all disks completed" />
    <event counter="Linux_block_rq_wr_ops" title="Disk requests" name="Write" class="delta" description="Writes that all disks completed" />
  </category>
  <category name="CPU use" per_cpu="yes">
    <event counter="Linux_cpu_usage" title="CPU use" name="Busy" class="absolute" units="%" decimals="1" display="average" average_cores="yes" default="yes" description="The share of the interval that the CPU spent running something" multiplier="0.1" />
    <event counter="Linux_cpu_time_user" title="CPU time" name="User" class="delta" units="s" multiplier="0.000000001" description="In programs, at any priority" />
    <event counter="Linux_cpu_time_system" title="CPU time" name="System" class="delta" units="s" multiplier="0.000000001" description="In the kernel, outside interrupts" />
    <event counter="Linux_cpu_time_irq" title="CPU time" name="Interrupts" class="delta" units="s" multiplier="0.000000001" description="In hard and soft interrupts" />
    <event counter="Linux_cpu_time_iowait" title="CPU time" name="I/O wait" class="delta" units="s" multiplier="0.000000001" description="Idle while a task waited for I/O" />
    <event counter="Linux_cpu_time_steal" title="CPU time" name="Stolen" class="delta" units="s" multiplier="0.000000001" description="Taken by the hypervisor" />
    <event counter="Linux_cpu_time_idle" title="CPU time" name="Idle" class="delta" units="s" multiplier="0.000000001" description="Idle for any other reason" />
  </category>
  <category name="Load">
    <event counter="Linux_load_1m" title="Load average" name="1 minute" class="absolute" decimals="2" display="average" description="Threads that run, could run or wait for I/O" multiplier="0.01" />
    <event counter="Linux_load_5m" title="Load average" name="5 minutes" class="absolute" decimals="2" display="average" description="Threads that run, could run or wait for I/O" multiplier="0.01" />
    <event counter="Linux_load_15m" title="Load average" name="15 minutes" class="absolute" decimals="2" display="average" description="Threads that run, could run or wait for I/O" multiplier="0.01" />
    <event counter="Linux_load_runnable" title="Threads" name="Runnable" class="absolute" description="Threads that run or could, the agent's own included" />
    <event counter="Linux_load_threads" title="Threads" name="All" class="absolute" description="Threads that exist" />
  </category>
  <category name="Pressure">
    <event counter="Linux_pressure_cpu_some" title="Pressure" name="CPU, some" class="delta" units="s" multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for a CPU" />
    <event counter="Linux_pressure_memory_some" title="Pressure" name="Memory, some" class="delta" units="s" multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for memory" />
    <event counter="Linux_pressure_memory_full" title="Pressure" name="Memory, all" class="delta" units="s" multiplier="0.000001" total_bits="64" description="Time in which every busy task waited for memory" />
    <event counter="Linux_pressure_io_some" title="Pressure" name="I/O, some" class="delta" units="s" multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for I/O" />
    <event counter="Linux_pressure_io_full" title="Pressure" name="I/O, all" class="delta" units="s" multiplier="0.000001" total_bits="64" description="Time in which every busy task waited for I/O" />
  </category>
  <category name="Processes">
    <event counter="Linux_proc_cpu_time" title="Process CPU time" name="Total" class="delta" units="s" multiplier="0.000000001" proc="yes" description="CPU time of all its threads" />
    <event counter="Linux_proc_user_time" title="Process CPU time" name="User" class="delta" units="s" multiplier="0.000000001" proc="yes" description="CPU time in its own code" />
    <event counter="Linux_proc_system_time" title="Process CPU time" name="System" class="delta" units="s" multiplier="0.000000001" proc="yes" description="CPU time in the kernel" />
    <event counter="Linux_proc_rss" title="Process memory" name="Resident" class="absolute" units="B" proc="yes" description="Its memory that is in RAM, shared pages included" />
    <event counter="Linux_proc_virtual" title="Process memory" name="Virtual" class="absolute" units="B" proc="yes" description="The size of its address space" />
    <event counter="Linux_proc_threads" title="Process threads" name="Threads" class="absolute" proc="yes" description="How many threads it has" />
    <event counter="Linux_proc_minor_faults" title="Process faults" name="Minor" class="delta" proc="yes" description="Page faults that needed no disk" />
    <event counter="Linux_proc_major_faults" title="Process faults" name="Major" class="delta" proc="yes" description="Page faults that waited for a disk" />
    <event counter="Linux_proc_io_read" title="Process I/O" name="Read" class="delta" units="B" proc="yes" description="Bytes through read calls, from any file or pipe" />
    <event counter="Linux_proc_io_write" title="Process I/O" name="Write" class="delta" units="B" proc="yes" description="Bytes through write calls, to any file or pipe" />
    <event counter="Linux_proc_disk_read" title="Process disk I/O" name="Read" class="delta" units="B" proc="yes" description="Bytes that it caused to be read from storage" />
    <event counter="Linux_proc_disk_write" title="Process disk I/O" name="Write" class="delta" units="B" proc="yes" description="Bytes that it caused to be written to storage" />
  </category>
  <category name="Network interfaces">
    <event counter="netstats_lo_rx" title="Network: lo" name="Receive" description="Bytes through lo alone" class="delta" units="B" />
    <event counter="netstats_lo_tx" title="Network: lo" name="Transmit" description="Bytes through lo alone" class="delta" units="B" />
    <event counter="netstats_ifb0_rx" title="Network: ifb0" name="Receive" description="Bytes through ifb0 alone" class="delta" units="B" />
    <event counter="netstats_ifb0_tx" title="Network: ifb0" name="Transmit" description="Bytes through ifb0 alone" class="delta" units="B" />
    <event counter="netstats_ifb1_rx" title="Network: ifb1" name="Receive" description="Bytes through ifb1 alone" class="delta" units="B" />
    <event counter="netstats_ifb1_tx" title="Network: ifb1" name="Transmit" description="Bytes through ifb1 alone" class="delta" units="B" />
    <event counter="netstats_eth0_rx" title="Network: eth0" name="Receive" description="Bytes through eth0 alone" class="delta" units="B" />
    <event counter="netstats_eth0_tx" title="Network: eth0" name="Transmit" description="Bytes through eth0 alone" class="delta" units="B" />
  </category>
  <category name="Block devices">
    <event counter="diskstats_loop0_reads" title="Disk I/O: loop0" name="Read" description="Bytes through loop0 alone" class="delta" units="B" />
    <event counter="diskstats_loop0_writes" title="Disk I/O: loop0" name="Write" description="Bytes through loop0 alone" class="delta" units="B" />
    <event counter="diskstats_loop1_reads" title="Disk I/O: loop1" name="Read" description="Bytes through loop1 alone" class="delta" units="B" />
    <event counter="diskstats_loop1_writes" title="Disk I/O: loop1" name="Write" description="Bytes through loop1 alone" class="delta" units="B" />
    <event counter="diskstats_loop2_reads" title="Disk I/O: loop2" name="Read" description="Bytes through loop2 alone" class="delta" units="B" />
    <event counter="diskstats_loop2_writes" title="Disk I/O: loop2" name="Write" description="Bytes through loop2 alone" class="delta" units="B" />
    <event counter="diskstats_loop3_reads" title="Disk I/O: loop3" name="Read" description="Bytes through loop3 alone" class="delta" units="B" />
    <event counter="diskstats_loop3_writes" title="Disk I/O: loop3" name="Write" description="Bytes through loop3 alone" class="delta" units="B" />
    <event counter="diskstats_loop4_reads" title="Disk I/O: loop4" name="Read" description="Bytes through loop4 alone" class="delta" units="B" />
    <event counter="diskstats_loop4_writes" title="Disk I/O: loop4" name="Write" description="Bytes through loop4 alone" class="delta" units="B" />
    <event counter="diskstats_loop5_reads" title="Disk I/O: loop5" name="Read" description="Bytes through loop5 alone" class="delta" units="B" />
    <event counter="diskstats_loop5_writes" title="Disk I/O: loop5" name="Write" description="Bytes through loop5 alone" class="delta" units="B" />
    <event counter="diskstats_loop6_reads" title="Disk I/O: loop6" name="Read" description="Bytes through loop6 alone" class="delta" units="B" />
    <event counter="diskstats_loop6_writes" title="Disk I/O: loop6" name="Write" description="Bytes through loop6 alone" class="delta" units="B" />
    <event counter="diskstats_loop7_reads" title="Disk I/O: loop7" name="Read" description="Bytes through loop7 alone" class="delta" units="B" />
    <event counter="diskstats_loop7_writes" title="Disk I/O: loop7" name="Write" description="Bytes through loop7 alone" class="delta" units="B" />
    <event counter="diskstats_vda_reads" title="Disk I/O: vda" name="Read" description="Bytes through vda alone" class="delta" units="B" />
    <event counter="diskstats_vda_writes" title="Disk I/O: vda" name="Write" description="Bytes through vda alone" class="delta" units="B" />
    <event counter="diskstats_zram0_reads" title="Disk I/O: zram0" name="Read" description="Bytes through zram0 alone" class="delta" units="B" />
    <event counter="diskstats_zram0_writes" title="Disk I/O: zram0" name="Write" description="Bytes through zram0 alone" class="delta" units="B" />
  </category>
  <category name="Demo">
    <event counter="filesystem_pid_max" path="/proc/sys/kernel/pid_max" title="Kernel" name="Most pids" class="absolute" />
    <event counter="filesystem_forks" path="/proc/stat" regex="processes ([0-9]+)" title="Processes" name="Started" class="delta" total_bits="64" />
    <event counter="pid_headroom" formula="filesystem_pid_max - Linux_load_threads" title="Kernel" name="Free pids" class="absolute" units="pids" />
  </category>
</events>
