<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="Accelerator">
    <event counter="acc_cycles" title="Accelerator" name="Cycles" total_bits="16" default="yes"/>
    <event counter="acc_busy" title="Accelerator" name="Busy cycles" default="yes"/>
    <event counter="acc_power" title="Accelerator" name="Power" class="absolute" units="W" decimals="2" default="yes"/>
    <event counter="acc_memory" title="Accelerator" name="Memory" class="absolute" units="B" default="yes"/>
    <event counter="acc_shared" title="Accelerator" name="On a shared slot" default="yes"/>
    <event counter="acc_slotless" title="Accelerator" name="With no slot left" default="yes"/>
    <event counter="acc_absent" title="Accelerator" name="Not on this model" default="yes"/>
    <event counter="acc_use" title="Accelerator" name="Use" class="absolute" units="%"
           formula="100 * acc_busy / acc_cycles"/>
  </category>
  <counter_set name="acc_cnt" count="2"/>
  <category name="Accelerator events" counter_set="acc_cnt">
    <event event="0x2a" title="Accelerator" name="Stalls"/>
  </category>
</events>
