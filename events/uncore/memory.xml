<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared caches, system MMUs and memory controllers. Entries that match one PMU add up. -->
<tables>
  <uncore device="arm_dsu_*" name="DSU" counters="6">
    <event name="l3d_cache" title="L3" description="Accesses to the level 3 cache"/>
    <event name="l3d_cache_refill" title="L3" description="Misses that refilled the level 3 cache"/>
    <event name="l3d_cache_allocate" title="L3" description="Lines taken without a refill in the level 3 cache"/>
    <event name="l3d_cache_wb" title="L3" description="Write-backs from the level 3 cache"/>
    <event name="bus_access" title="Bus" description="Transfers between the cluster and its bus"/>
    <event name="bus_access_rd" code="0x60" title="Bus" description="Reads over the cluster's bus"/>
    <event name="bus_access_wr" code="0x61" title="Bus" description="Writes over the cluster's bus"/>
    <event name="bus_cycles" title="Cycles" description="Clock cycles of the cluster's bus"/>
  </uncore>
  <uncore device="l2c_310" name="L2C-310" counters="2">
    <event name="drreq" title="Data" description="Data reads"/>
    <event name="drhit" title="Data" description="Data reads that hit"/>
    <event name="dwreq" title="Data" description="Data writes"/>
    <event name="dwhit" title="Data" description="Data writes that hit"/>
    <event name="irreq" title="Instructions" description="Instruction fetches"/>
    <event name="irhit" title="Instructions" description="Instruction fetches that hit"/>
    <event name="co" title="Evictions" description="Lines evicted"/>
  </uncore>
  <uncore device="l3c[0-9]*" name="X-Gene L3" counters="4" cycles="cycle-count"/>
  <uncore device="mc[0-9]*" name="X-Gene memory controller" counters="4" cycles="cycle-count"/>

  <uncore device="smmuv3_pmcg_*" name="SMMUv3" counters="64">
    <event name="transaction" title="Traffic" description="Transactions from devices"/>
    <event name="tlb_miss" title="TLB" description="Transactions that missed the TLB"/>
    <event name="config_cache_miss" title="Configuration" description="Misses in the cache of stream settings"/>
    <event name="config_struct_access" title="Configuration" description="Reads of stream settings from memory"/>
    <event name="trans_table_walk_access" title="TLB" description="Reads made by page table walks"/>
  </uncore>
  <uncore device="smmuv3_pmcg_*" identifier="0x483??43b" name="MMU-600 TCU"/>
  <uncore device="smmuv3_pmcg_*" identifier="0x484??43b" name="MMU-600 TBU"/>
  <uncore device="smmuv3_pmcg_*" identifier="0x487??43b" name="MMU-700 TCU"/>
  <uncore device="smmuv3_pmcg_*" identifier="0x488??43b" name="MMU-700 TBU"/>

  <uncore device="imx[89]_ddr*" name="i.MX DDR"/>
  <uncore device="arm_dmc620*" name="DMC-620"/>
  <uncore device="uncore_imc*" name="Memory controller"/>
  <uncore device="power" name="RAPL">
    <event name="energy-pkg" title="Energy" description="Energy used by the package"/>
    <event name="energy-cores" title="Energy" description="Energy used by the cores"/>
    <event name="energy-ram" title="Energy" description="Energy used by the memory"/>
  </uncore>
</tables>
