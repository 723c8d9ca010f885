<?xml version="1.0" encoding="UTF-8"?>
<!-- Interconnects. Sysfs says what they count; this adds names, numbers of counters and titles. -->
<tables>
  <uncore device="CCI_400" name="CCI-400" counters="4" cycles="config=0xff"/>
  <uncore device="CCI_400_r1" name="CCI-400 r1" counters="4" cycles="config=0xff"/>
  <uncore device="CCI_500" name="CCI-500" counters="8"/>
  <uncore device="CCI_550" name="CCI-550" counters="8"/>
  <uncore device="ccn*" name="CCN" counters="8">
    <event name="hnf_cache_miss" title="L3" description="Lookups that missed the level 3 cache"/>
    <event name="hnf_l3_sf_cache_access" title="L3" description="Lookups in the level 3 cache and snoop filter"/>
    <event name="hnf_mc_reqs" title="Memory" description="Requests to the memory controller"/>
  </uncore>
  <uncore device="arm_cmn*" name="CMN" counters="8" cycles="dtc_cycles">
    <event name="hnf_cache_miss" title="System cache" description="Lookups that missed the system-level cache"/>
    <event name="hnf_slc_sf_cache_access" title="System cache"
           description="Lookups in the system-level cache and snoop filter"/>
    <event name="hnf_cache_fill" title="System cache" description="Lines brought into the system-level cache"/>
    <event name="hnf_mc_reqs" title="Memory" description="Requests to the memory controller"/>
    <event name="hnf_mc_retries" title="Memory" description="Requests that the memory controller sent back"/>
  </uncore>
  <uncore device="mcb[0-9]*" name="X-Gene memory bridge" counters="4" cycles="cycle-count"/>
</tables>
