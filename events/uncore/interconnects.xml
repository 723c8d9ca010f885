<?xml version="1.0" encoding="UTF-8"?>
<!-- Sysfs says what these PMUs count. The tables add names, slot counts and titles. -->
<tables>
  <uncore device="CCI_400" name="CCI-400" counters="4" cycles="config=0xff"/>
  <uncore device="CCI_400_r1" name="CCI-400 r1" counters="4" cycles="config=0xff"/>
  <uncore device="CCI_5[05]0" name="CCI-500" counters="8"/>
  <uncore device="ccn*" name="CCN" counters="8" cycles="cycles"/>
  <uncore device="arm_cmn*" name="CMN" counters="8" cycles="dtc_cycles"/>
</tables>
