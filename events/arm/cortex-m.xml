<?xml version="1.0" encoding="UTF-8"?>
<!-- Cortex-M cores, by name only: Linux drives no PMU of theirs. -->
<tables>
  <core id="ARMv7M_Cortex_M3" name="Cortex-M3" cpuid="0x41c23"/>
  <core id="ARMv7M_Cortex_M4" name="Cortex-M4" cpuid="0x41c24"/>
  <core id="ARMv7M_Cortex_M7" name="Cortex-M7" cpuid="0x41c27"/>
  <core id="ARMv8M_Cortex_M33" name="Cortex-M33" cpuid="0x41d21"/>
  <core id="ARMv8M_Cortex_M55" name="Cortex-M55" cpuid="0x41d22"/>
</tables>
