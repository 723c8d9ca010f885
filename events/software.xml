<?xml version="1.0" encoding="UTF-8"?>
<!-- The counters that the kernel keeps itself. `event` is the number in enum perf_sw_ids. -->
<events>
  <category name="Perf Software" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="PERF_COUNT_SW_CPU_CLOCK" event="0x0" title="Clock" name="CPU clock"
           class="delta" total_bits="64" units="s" multiplier="0.000000001"
           description="Time on this CPU's high-resolution clock while a target ran; all time, if system-wide"/>
    <event counter="PERF_COUNT_SW_TASK_CLOCK" event="0x1" title="Clock" name="Task clock"
           class="delta" total_bits="64" units="s" multiplier="0.000000001"
           description="Time for which a target was scheduled on this CPU; all time, if system-wide"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS" event="0x2" title="Faults" name="Page faults"
           class="delta" total_bits="64" default="yes"
           description="Page faults of every kind"/>
    <event counter="PERF_COUNT_SW_CONTEXT_SWITCHES" event="0x3" title="Scheduler" name="Context switches"
           class="delta" total_bits="64" default="yes"
           description="Times that a thread gave up this CPU or was preempted"/>
    <event counter="PERF_COUNT_SW_CPU_MIGRATIONS" event="0x4" title="Scheduler" name="Migrations"
           class="delta" total_bits="64" default="yes"
           description="Times that a thread moved to this CPU from another"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MIN" event="0x5" title="Faults" name="Minor page faults"
           class="delta" total_bits="64"
           description="Page faults that were served from memory"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MAJ" event="0x6" title="Faults" name="Major page faults"
           class="delta" total_bits="64"
           description="Page faults that waited for storage"/>
    <event counter="PERF_COUNT_SW_ALIGNMENT_FAULTS" event="0x7" title="Faults" name="Alignment faults"
           class="delta" total_bits="64"
           description="Unaligned accesses that the kernel had to complete"/>
    <event counter="PERF_COUNT_SW_EMULATION_FAULTS" event="0x8" title="Faults" name="Emulation faults"
           class="delta" total_bits="64"
           description="Instructions that the kernel had to emulate"/>
  </category>
  <category name="Perf Schedule">
    <event counter="Linux_cpu_wait_contention" title="CPU Contention" name="Wait" class="activity" derived="yes"
           rendering_type="bar" average_selection="yes" percentage="yes" multiplier="0.0001" color="0x004080d8"
           description="Time that a thread waited for a CPU, which Streamline works out from the schedule"/>
    <event counter="Linux_cpu_wait_io" title="CPU I/O" name="Wait" class="activity" derived="yes"
           rendering_type="bar" average_selection="yes" percentage="yes" multiplier="0.0001" color="0x00a83030"
           description="Time that a thread waited for I/O, which Streamline works out from the schedule"/>
  </category>
</events>
