<?xml version="1.0" encoding="UTF-8"?>
<!-- The system provider's counters. It adds those of each network interface and disk at run time. -->
<events>
  <category name="Memory">
    <event counter="Linux_meminfo_memused2" title="Memory" name="Used" class="absolute" units="B" default="yes"
           description="All memory that is not free, caches included"/>
    <event counter="Linux_meminfo_memfree" title="Memory" name="Free" class="absolute" units="B" display="minimum"
           description="Memory that holds nothing"/>
    <event counter="Linux_meminfo_memavailable" title="Memory" name="Available" class="absolute" units="B"
           display="minimum" default="yes" description="What programs could have without swapping"/>
    <event counter="Linux_meminfo_bufferram" title="Memory" name="Buffers" class="absolute" units="B"
           description="Cached blocks of raw devices"/>
    <event counter="Linux_meminfo_cached" title="Memory" name="Cached" class="absolute" units="B"
           description="Cached files, and shared memory"/>
    <event counter="Linux_meminfo_slab" title="Memory" name="Slab" class="absolute" units="B"
           description="The kernel's own objects"/>
    <event counter="Linux_meminfo_anon" title="Memory" name="Anonymous" class="absolute" units="B"
           description="Heaps and stacks of programs"/>
    <event counter="Linux_meminfo_shmem" title="Memory" name="Shared" class="absolute" units="B"
           description="Shared memory and tmpfs"/>
    <event counter="Linux_meminfo_dirty" title="Memory" name="Dirty" class="absolute" units="B"
           description="Changes that wait to be written to disk"/>
    <event counter="Linux_meminfo_swapused" title="Memory" name="Swap used" class="absolute" units="B"
           description="Swap space in use"/>
  </category>
  <category name="Network">
    <event counter="Linux_net_rx" title="Network" name="Receive" class="delta" units="B" default="yes"
           description="Bytes received by all interfaces, loopback included"/>
    <event counter="Linux_net_tx" title="Network" name="Transmit" class="delta" units="B" default="yes"
           description="Bytes sent by all interfaces, loopback included"/>
    <event counter="Linux_net_rx_packets" title="Network packets" name="Receive" class="delta"
           description="Packets received by all interfaces"/>
    <event counter="Linux_net_tx_packets" title="Network packets" name="Transmit" class="delta"
           description="Packets sent by all interfaces"/>
  </category>
  <category name="Disks">
    <event counter="Linux_block_rq_rd" title="Disk I/O" name="Read" class="delta" units="B" default="yes"
           description="Bytes read from all disks, each counted once"/>
    <event counter="Linux_block_rq_wr" title="Disk I/O" name="Write" class="delta" units="B" default="yes"
           description="Bytes written to all disks, each counted once"/>
    <event counter="Linux_block_rq_rd_ops" title="Disk requests" name="Read" class="delta"
           description="Reads that all disks completed"/>
    <event counter="Linux_block_rq_wr_ops" title="Disk requests" name="Write" class="delta"
           description="Writes that all disks completed"/>
  </category>
  <category name="CPU use" per_cpu="yes">
    <event counter="Linux_cpu_usage" title="CPU use" name="Busy" class="absolute" units="%" decimals="1"
           display="average" average_cores="yes" default="yes"
           description="The share of the interval that the CPU spent running something"/>
    <event counter="Linux_cpu_time_user" title="CPU time" name="User" class="delta" units="s" multiplier="0.000000001"
           description="In programs, at any priority"/>
    <event counter="Linux_cpu_time_system" title="CPU time" name="System" class="delta" units="s"
           multiplier="0.000000001" description="In the kernel, outside interrupts"/>
    <event counter="Linux_cpu_time_irq" title="CPU time" name="Interrupts" class="delta" units="s"
           multiplier="0.000000001" description="In hard and soft interrupts"/>
    <event counter="Linux_cpu_time_iowait" title="CPU time" name="I/O wait" class="delta" units="s"
           multiplier="0.000000001" description="Idle while a task waited for I/O"/>
    <event counter="Linux_cpu_time_steal" title="CPU time" name="Stolen" class="delta" units="s"
           multiplier="0.000000001" description="Taken by the hypervisor"/>
    <event counter="Linux_cpu_time_idle" title="CPU time" name="Idle" class="delta" units="s" multiplier="0.000000001"
           description="Idle for any other reason"/>
  </category>
  <category name="Load">
    <event counter="Linux_load_1m" title="Load average" name="1 minute" class="absolute" decimals="2" display="average"
           description="Threads that run, could run or wait for I/O"/>
    <event counter="Linux_load_5m" title="Load average" name="5 minutes" class="absolute" decimals="2" display="average"
           description="Threads that run, could run or wait for I/O"/>
    <event counter="Linux_load_15m" title="Load average" name="15 minutes" class="absolute" decimals="2"
           display="average" description="Threads that run, could run or wait for I/O"/>
    <event counter="Linux_load_runnable" title="Threads" name="Runnable" class="absolute"
           description="Threads that run or could, the agent's own included"/>
    <event counter="Linux_load_threads" title="Threads" name="All" class="absolute" description="Threads that exist"/>
  </category>
  <category name="Pressure">
    <event counter="Linux_pressure_cpu_some" title="Pressure" name="CPU, some" class="delta" units="s"
           multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for a CPU"/>
    <event counter="Linux_pressure_memory_some" title="Pressure" name="Memory, some" class="delta" units="s"
           multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for memory"/>
    <event counter="Linux_pressure_memory_full" title="Pressure" name="Memory, all" class="delta" units="s"
           multiplier="0.000001" total_bits="64" description="Time in which every busy task waited for memory"/>
    <event counter="Linux_pressure_io_some" title="Pressure" name="I/O, some" class="delta" units="s"
           multiplier="0.000001" total_bits="64" default="yes" description="Time in which some task waited for I/O"/>
    <event counter="Linux_pressure_io_full" title="Pressure" name="I/O, all" class="delta" units="s"
           multiplier="0.000001" total_bits="64" description="Time in which every busy task waited for I/O"/>
  </category>
  <category name="Processes">
    <event counter="Linux_proc_cpu_time" title="Process CPU time" name="Total" class="delta" units="s"
           multiplier="0.000000001" proc="yes" description="CPU time of all its threads"/>
    <event counter="Linux_proc_user_time" title="Process CPU time" name="User" class="delta" units="s"
           multiplier="0.000000001" proc="yes" description="CPU time in its own code"/>
    <event counter="Linux_proc_system_time" title="Process CPU time" name="System" class="delta" units="s"
           multiplier="0.000000001" proc="yes" description="CPU time in the kernel"/>
    <event counter="Linux_proc_rss" title="Process memory" name="Resident" class="absolute" units="B" proc="yes"
           description="Its memory that is in RAM, shared pages included"/>
    <event counter="Linux_proc_virtual" title="Process memory" name="Virtual" class="absolute" units="B" proc="yes"
           description="The size of its address space"/>
    <event counter="Linux_proc_threads" title="Process threads" name="Threads" class="absolute" proc="yes"
           description="How many threads it has"/>
    <event counter="Linux_proc_minor_faults" title="Process faults" name="Minor" class="delta" proc="yes"
           description="Page faults that needed no disk"/>
    <event counter="Linux_proc_major_faults" title="Process faults" name="Major" class="delta" proc="yes"
           description="Page faults that waited for a disk"/>
    <event counter="Linux_proc_io_read" title="Process I/O" name="Read" class="delta" units="B" proc="yes"
           description="Bytes through read calls, from any file or pipe"/>
    <event counter="Linux_proc_io_write" title="Process I/O" name="Write" class="delta" units="B" proc="yes"
           description="Bytes through write calls, to any file or pipe"/>
    <event counter="Linux_proc_disk_read" title="Process disk I/O" name="Read" class="delta" units="B" proc="yes"
           description="Bytes that it caused to be read from storage"/>
    <event counter="Linux_proc_disk_write" title="Process disk I/O" name="Write" class="delta" units="B" proc="yes"
           description="Bytes that it caused to be written to storage"/>
  </category>
</events>
