<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="Demo">
    <event counter="filesystem_pid_max" path="/proc/sys/kernel/pid_max" title="Kernel" name="Most pids" class="absolute"/>
    <event counter="filesystem_forks" path="/proc/stat" regex="processes ([0-9]+)" title="Processes" name="Started"
           class="delta" total_bits="64"/>
    <event counter="pid_headroom" formula="filesystem_pid_max - Linux_load_threads" title="Kernel" name="Free pids"
           class="absolute" units="pids"/>
  </category>
</events>
