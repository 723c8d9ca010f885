<?xml version="1.0" encoding="UTF-8"?>
<bare-metal-agent version="1">
  <target-name>test board</target-name>
  <data-store>linear</data-store>
  <runtime-config-defaults>
    <max-processors>1</max-processors>
    <max-task-entries>4</max-task-entries>
    <max-mmap-layout-entries>1</max-mmap-layout-entries>
  </runtime-config-defaults>
  <processors>
    <processor name="Cortex-A53" cpuid="0x41d03">
      <event type="0x08"/>
    </processor>
    <processor name="Cortex-A15" cpuid="0xc0f">
      <event type="0x08"/>
    </processor>
  </processors>
  <custom-charts>
    <chart name="Work" per_cpu="yes">
      <series name="Round" class="absolute"/>
      <series name="Ticks" class="absolute" sample="yes"/>
    </chart>
    <chart name="Battery">
      <series name="Used" units="C" class="delta" multiplier="0.001" description="Charge, in coulombs"/>
    </chart>
  </custom-charts>
</bare-metal-agent>
