<?xml version="1.0" encoding="UTF-8"?>
<!-- perf's generic events, for CPUs other than Arm's. Codes are enum perf_hw_id; type 3 is PERF_TYPE_HW_CACHE. -->
<tables>
  <core id="Perf_Hardware" counters="6" cycles="0x0">
    <event code="0x0" name="CPU_CYCLES" title="Cycles" description="Clock cycles of the core"/>
    <event code="0x1" name="INSTRUCTIONS" title="Instructions" description="Instructions that completed"/>
    <event code="0x2" name="CACHE_REFERENCES" title="Cache" description="Cache accesses, usually of the last level"/>
    <event code="0x3" name="CACHE_MISSES" title="Cache" description="Cache misses, usually of the last level"/>
    <event code="0x4" name="BRANCH_INSTRUCTIONS" title="Branches" description="Branches that completed"/>
    <event code="0x5" name="BRANCH_MISSES" title="Branches" description="Branches that were predicted wrongly"/>
    <event code="0x6" name="BUS_CYCLES" title="Cycles" description="Clock cycles of the bus"/>
    <event code="0x7" name="STALLED_CYCLES_FRONTEND" title="Stalls"
           description="Cycles in which the front end had nothing to issue"/>
    <event code="0x8" name="STALLED_CYCLES_BACKEND" title="Stalls"
           description="Cycles in which the back end could take nothing"/>
    <event code="0x9" name="REF_CYCLES" title="Cycles"
           description="Cycles of a clock that frequency scaling leaves alone"/>
    <event type="3" code="0x0" name="L1D_READS" title="Cache" description="Reads from the level 1 data cache"/>
    <event type="3" code="0x10000" name="L1D_READ_MISSES" title="Cache"
           description="Reads that missed the level 1 data cache"/>
    <event type="3" code="0x1" name="L1I_READS" title="Cache" description="Reads from the level 1 instruction cache"/>
    <event type="3" code="0x10001" name="L1I_READ_MISSES" title="Cache"
           description="Reads that missed the level 1 instruction cache"/>
    <event type="3" code="0x2" name="LL_READS" title="Cache" description="Reads from the last-level cache"/>
    <event type="3" code="0x10002" name="LL_READ_MISSES" title="Cache"
           description="Reads that missed the last-level cache"/>
    <event type="3" code="0x3" name="DTLB_READS" title="TLB" description="Reads from the data TLB"/>
    <event type="3" code="0x10003" name="DTLB_READ_MISSES" title="TLB" description="Reads that missed the data TLB"/>
    <event type="3" code="0x4" name="ITLB_READS" title="TLB" description="Reads from the instruction TLB"/>
    <event type="3" code="0x10004" name="ITLB_READ_MISSES" title="TLB"
           description="Reads that missed the instruction TLB"/>

    <metric id="ipc" title="Throughput" name="IPC"
            groups="general,basic"
            formula="INSTRUCTIONS / CPU_CYCLES"
            description="Instructions completed in a cycle"/>
    <metric id="cpi" title="Throughput" name="CPI"
            groups="general"
            formula="CPU_CYCLES / INSTRUCTIONS"
            description="Cycles spent on an instruction"/>
    <metric id="branch_miss_rate" title="Branch miss rate" name="Branches" units="%"
            groups="miss_ratio,branch_effectiveness"
            formula="100 * BRANCH_MISSES / BRANCH_INSTRUCTIONS"
            description="Branches that were predicted wrongly, as a share of all"/>
    <metric id="branch_mpki" title="Branch MPKI" name="Branches" units="MPKI"
            groups="mpki,branch_effectiveness"
            formula="1000 * BRANCH_MISSES / INSTRUCTIONS"
            description="Branches that were predicted wrongly, in a thousand instructions"/>
    <metric id="cache_miss_rate" title="Cache miss rate" name="Last level" units="%"
            groups="miss_ratio,ll_cache_effectiveness"
            formula="100 * CACHE_MISSES / CACHE_REFERENCES"
            description="Accesses that missed the cache, as a share of all"/>
    <metric id="cache_mpki" title="Cache MPKI" name="Last level" units="MPKI"
            groups="mpki,ll_cache_effectiveness"
            formula="1000 * CACHE_MISSES / INSTRUCTIONS"
            description="Accesses that missed the cache, in a thousand instructions"/>
    <metric id="l1d_cache_miss_rate" title="Cache miss rate" name="L1 data" units="%"
            groups="miss_ratio,l1d_cache_effectiveness"
            formula="100 * L1D_READ_MISSES / L1D_READS"
            description="Reads that missed the L1 data cache, as a share of all"/>
    <metric id="l1d_cache_mpki" title="Cache MPKI" name="L1 data" units="MPKI"
            groups="mpki,l1d_cache_effectiveness"
            formula="1000 * L1D_READ_MISSES / INSTRUCTIONS"
            description="Reads that missed the L1 data cache, in a thousand instructions"/>
    <metric id="dtlb_miss_rate" title="TLB miss rate" name="Data" units="%"
            groups="miss_ratio,dtlb_effectiveness"
            formula="100 * DTLB_READ_MISSES / DTLB_READS"
            description="Reads that missed the data TLB, as a share of all"/>
    <metric id="dtlb_mpki" title="TLB MPKI" name="Data" units="MPKI"
            groups="mpki,dtlb_effectiveness"
            formula="1000 * DTLB_READ_MISSES / INSTRUCTIONS"
            description="Reads that missed the data TLB, in a thousand instructions"/>
    <metric id="itlb_mpki" title="TLB MPKI" name="Instruction" units="MPKI"
            groups="mpki,itlb_effectiveness"
            formula="1000 * ITLB_READ_MISSES / INSTRUCTIONS"
            description="Fetches that missed the instruction TLB, in a thousand instructions"/>
    <metric id="frontend_stalled_cycles" title="Stalled cycles" name="Front end" units="%"
            groups="cycle_accounting,basic"
            formula="100 * STALLED_CYCLES_FRONTEND / CPU_CYCLES"
            description="Cycles in which the front end had nothing to issue"/>
    <metric id="backend_stalled_cycles" title="Stalled cycles" name="Back end" units="%"
            groups="cycle_accounting,basic"
            formula="100 * STALLED_CYCLES_BACKEND / CPU_CYCLES"
            description="Cycles in which the back end could take nothing"/>
  </core>
</tables>
