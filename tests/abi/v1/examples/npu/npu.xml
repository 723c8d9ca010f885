<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="NPU">
    <event counter="npu_cycles" title="NPU cycles" name="All" total_bits="32" default="yes"/>
    <event counter="npu_busy" title="NPU cycles" name="Busy" total_bits="32" default="yes"/>
    <event counter="npu_use" title="NPU use" name="Cores" class="absolute" units="%" default="yes"
           formula="100 * npu_busy / npu_cycles"/>
    <event counter="npu_jobs" title="NPU jobs" name="Finished" default="yes"/>
    <event counter="npu_power" title="NPU power" name="Device" class="absolute" units="W" decimals="2" default="yes"/>
    <event counter="npu_memory" title="NPU memory" name="Mapped" class="absolute" units="B" default="yes"/>
    <event counter="npu_fp64" title="NPU cycles" name="Double precision"/>
  </category>
  <counter_set name="npu_cnt" count="4"/>
  <category name="NPU events" counter_set="npu_cnt">
    <event event="0x2" title="NPU events" name="Stalls"/>
    <event event="0x4" title="NPU events" name="Weight reads"/>
    <event event="0x6" title="NPU events" name="Tensor reads"/>
    <event event="0x8" title="NPU events" name="Tensor writes"/>
  </category>
</events>
