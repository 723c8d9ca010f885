<?xml version="1.0" encoding="UTF-8"?>
<!-- ARM11 cores. -->
<tables>
  <core id="ARMv6_1136" name="ARM1136" cpuid="0x41b36" extends="armv7" counters="3"
        unnamed="0x00-0x07 0x09-0x0d 0x0f-0x14 0x20-0x26 0x30-0x38"/>
  <core id="ARMv6_1156" name="ARM1156" cpuid="0x41b56" extends="ARMv6_1136" counters="3"/>
  <core id="ARMv6_1176" name="ARM1176" cpuid="0x41b76" extends="ARMv6_1136" counters="3"/>
  <core id="ARMv6_11mpcore" name="ARM11MPCore" cpuid="0x41b02" extends="armv7" counters="3"/>
</tables>
