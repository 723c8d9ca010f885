<?xml version="1.0" encoding="UTF-8"?>
<!-- What Arm cores share. A metric exists on the cores that have its events. -->
<tables>
  <core id="arm" dictionary="arm">
    <metric id="ipc" title="Throughput" name="IPC"
            groups="general,basic"
            formula="INST_RETIRED / CPU_CYCLES"
            description="Instructions completed in a cycle"/>
    <metric id="cpi" title="Throughput" name="CPI"
            groups="general"
            formula="CPU_CYCLES / INST_RETIRED"
            description="Cycles spent on an instruction"/>
    <metric id="branch_miss_rate" title="Branch miss rate" name="Branches" units="%"
            groups="miss_ratio,branch_effectiveness"
            formula="100 * BR_MIS_PRED_RETIRED / BR_RETIRED"
            description="Branches that were predicted wrongly, as a share of all"/>
    <metric id="branch_mpki" title="Branch MPKI" name="Branches" units="MPKI"
            groups="mpki,branch_effectiveness"
            formula="1000 * BR_MIS_PRED_RETIRED / INST_RETIRED"
            description="Branches that were predicted wrongly, in a thousand instructions"/>
    <!-- For cores that count only speculative branches. -->
    <metric id="branch_miss_rate" title="Branch miss rate" name="Branches" units="%"
            groups="miss_ratio,branch_effectiveness"
            formula="100 * BR_MIS_PRED / BR_PRED"
            description="Speculative branches that were predicted wrongly, as a share of all"/>
    <metric id="branch_mpki" title="Branch MPKI" name="Branches" units="MPKI"
            groups="mpki,branch_effectiveness"
            formula="1000 * BR_MIS_PRED / INST_RETIRED"
            description="Speculative branches that were predicted wrongly, in a thousand instructions"/>
    <metric id="l1d_cache_miss_rate" title="Cache miss rate" name="L1 data" units="%"
            groups="miss_ratio,l1d_cache_effectiveness"
            formula="100 * L1D_CACHE_REFILL / L1D_CACHE"
            description="Accesses that missed the L1 data cache, as a share of all"/>
    <metric id="l1d_cache_mpki" title="Cache MPKI" name="L1 data" units="MPKI"
            groups="mpki,l1d_cache_effectiveness"
            formula="1000 * L1D_CACHE_REFILL / INST_RETIRED"
            description="Accesses that missed the L1 data cache, in a thousand instructions"/>
    <metric id="l1i_cache_miss_rate" title="Cache miss rate" name="L1 instruction" units="%"
            groups="miss_ratio,l1i_cache_effectiveness"
            formula="100 * L1I_CACHE_REFILL / L1I_CACHE"
            description="Accesses that missed the L1 instruction cache, as a share of all"/>
    <metric id="l1i_cache_mpki" title="Cache MPKI" name="L1 instruction" units="MPKI"
            groups="mpki,l1i_cache_effectiveness"
            formula="1000 * L1I_CACHE_REFILL / INST_RETIRED"
            description="Accesses that missed the L1 instruction cache, in a thousand instructions"/>
    <metric id="l2_cache_miss_rate" title="Cache miss rate" name="L2" units="%"
            groups="miss_ratio,l2_cache_effectiveness,l2d_cache_effectiveness"
            formula="100 * L2D_CACHE_REFILL / L2D_CACHE"
            description="Accesses that missed the L2 cache, as a share of all"/>
    <metric id="l2_cache_mpki" title="Cache MPKI" name="L2" units="MPKI"
            groups="mpki,l2_cache_effectiveness,l2d_cache_effectiveness"
            formula="1000 * L2D_CACHE_REFILL / INST_RETIRED"
            description="Accesses that missed the L2 cache, in a thousand instructions"/>
    <metric id="l3_cache_miss_rate" title="Cache miss rate" name="L3" units="%"
            groups="miss_ratio,l3_cache_effectiveness"
            formula="100 * L3D_CACHE_REFILL / L3D_CACHE"
            description="Accesses that missed the L3 cache, as a share of all"/>
    <metric id="l3_cache_mpki" title="Cache MPKI" name="L3" units="MPKI"
            groups="mpki,l3_cache_effectiveness"
            formula="1000 * L3D_CACHE_REFILL / INST_RETIRED"
            description="Accesses that missed the L3 cache, in a thousand instructions"/>
    <metric id="ll_cache_read_miss_rate" title="Cache miss rate" name="Last level" units="%"
            groups="miss_ratio,ll_cache_effectiveness"
            formula="100 * LL_CACHE_MISS_RD / LL_CACHE_RD"
            description="Reads that missed the last-level cache, as a share of all"/>
    <metric id="ll_cache_read_mpki" title="Cache MPKI" name="Last level" units="MPKI"
            groups="mpki,ll_cache_effectiveness"
            formula="1000 * LL_CACHE_MISS_RD / INST_RETIRED"
            description="Reads that missed the last-level cache, in a thousand instructions"/>
    <metric id="l1d_tlb_miss_rate" title="TLB miss rate" name="L1 data" units="%"
            groups="miss_ratio,dtlb_effectiveness"
            formula="100 * L1D_TLB_REFILL / L1D_TLB"
            description="Translations that missed the L1 data TLB, as a share of all"/>
    <metric id="l1d_tlb_mpki" title="TLB MPKI" name="L1 data" units="MPKI"
            groups="mpki,dtlb_effectiveness"
            formula="1000 * L1D_TLB_REFILL / INST_RETIRED"
            description="Translations that missed the L1 data TLB, in a thousand instructions"/>
    <metric id="l1i_tlb_miss_rate" title="TLB miss rate" name="L1 instruction" units="%"
            groups="miss_ratio,itlb_effectiveness"
            formula="100 * L1I_TLB_REFILL / L1I_TLB"
            description="Translations that missed the L1 instruction TLB, as a share of all"/>
    <metric id="l1i_tlb_mpki" title="TLB MPKI" name="L1 instruction" units="MPKI"
            groups="mpki,itlb_effectiveness"
            formula="1000 * L1I_TLB_REFILL / INST_RETIRED"
            description="Translations that missed the L1 instruction TLB, in a thousand instructions"/>
    <metric id="l2_tlb_miss_rate" title="TLB miss rate" name="L2" units="%"
            groups="miss_ratio,dtlb_effectiveness,itlb_effectiveness"
            formula="100 * L2D_TLB_REFILL / L2D_TLB"
            description="Translations that missed the L2 TLB, as a share of all"/>
    <metric id="l2_tlb_mpki" title="TLB MPKI" name="L2" units="MPKI"
            groups="mpki,dtlb_effectiveness,itlb_effectiveness"
            formula="1000 * L2D_TLB_REFILL / INST_RETIRED"
            description="Translations that missed the L2 TLB, in a thousand instructions"/>
    <metric id="frontend_stalled_cycles" title="Stalled cycles" name="Front end" units="%"
            groups="cycle_accounting,basic"
            formula="100 * STALL_FRONTEND / CPU_CYCLES"
            description="Cycles in which the front end had nothing to issue"/>
    <metric id="backend_stalled_cycles" title="Stalled cycles" name="Back end" units="%"
            groups="cycle_accounting,basic"
            formula="100 * STALL_BACKEND / CPU_CYCLES"
            description="Cycles in which the back end could take nothing"/>

    <!-- Top-down level 1. Cores that book the recovery from a flush as stalls say how many cycles it took. -->
    <define name="FRONTEND_RECOVERY" formula="0"/>
    <define name="BACKEND_RECOVERY" formula="0"/>
    <define name="FALSE_STALLS" formula="0"/>
    <define name="ISSUING" formula="1 - (STALL_SLOT - FALSE_STALLS) / (SLOTS * CPU_CYCLES)"/>
    <metric id="frontend_bound" title="Top-down" name="Front-end bound" units="%"
            groups="topdown_l1,basic"
            formula="100 * ((STALL_SLOT_FRONTEND - FALSE_STALLS) / SLOTS - FRONTEND_RECOVERY) / CPU_CYCLES"
            description="Issue slots that the front end left empty"/>
    <metric id="backend_bound" title="Top-down" name="Back-end bound" units="%"
            groups="topdown_l1,basic"
            formula="100 * (STALL_SLOT_BACKEND / SLOTS - BACKEND_RECOVERY) / CPU_CYCLES"
            description="Issue slots that the back end could not take"/>
    <metric id="bad_speculation" title="Top-down" name="Bad speculation" units="%"
            groups="topdown_l1,basic"
            formula="100 * (ISSUING * (1 - OP_RETIRED / OP_SPEC)
                            + (FRONTEND_RECOVERY + BACKEND_RECOVERY) / CPU_CYCLES)"
            description="Issue slots lost to work that was thrown away"/>
    <metric id="retiring" title="Top-down" name="Retiring" units="%"
            groups="topdown_l1,basic"
            formula="100 * ISSUING * OP_RETIRED / OP_SPEC"
            description="Issue slots whose work completed"/>

    <!-- Top-down level 2. -->
    <metric id="frontend_mem_bound" title="Front-end stalls" name="Memory" units="%"
            groups="topdown_frontend"
            formula="100 * STALL_FRONTEND_MEMBOUND / STALL_FRONTEND"
            description="Front-end stalls that waited for caches, TLBs or memory, as a share of all"/>
    <metric id="frontend_core_bound" title="Front-end stalls" name="Core" units="%"
            groups="topdown_frontend"
            formula="100 * STALL_FRONTEND_CPUBOUND / STALL_FRONTEND"
            description="Front-end stalls that waited for the core itself, as a share of all"/>
    <metric id="backend_mem_bound" title="Back-end stalls" name="Memory" units="%"
            groups="topdown_backend"
            formula="100 * STALL_BACKEND_MEMBOUND / STALL_BACKEND"
            description="Back-end stalls that waited for caches, TLBs or memory, as a share of all"/>
    <metric id="backend_core_bound" title="Back-end stalls" name="Core" units="%"
            groups="topdown_backend"
            formula="100 * STALL_BACKEND_CPUBOUND / STALL_BACKEND"
            description="Back-end stalls that waited for the core itself, as a share of all"/>

    <metric id="load_percentage" title="Operation mix" name="Loads" units="%"
            groups="operation_mix"
            formula="100 * LD_SPEC / INST_SPEC"
            description="Loads, as a share of all that were issued"/>
    <metric id="store_percentage" title="Operation mix" name="Stores" units="%"
            groups="operation_mix"
            formula="100 * ST_SPEC / INST_SPEC"
            description="Stores, as a share of all that were issued"/>
    <metric id="integer_dp_percentage" title="Operation mix" name="Integer" units="%"
            groups="operation_mix"
            formula="100 * DP_SPEC / INST_SPEC"
            description="Integer operations, as a share of all that were issued"/>
    <metric id="simd_percentage" title="Operation mix" name="SIMD" units="%"
            groups="operation_mix"
            formula="100 * ASE_SPEC / INST_SPEC"
            description="Advanced SIMD operations, as a share of all that were issued"/>
    <metric id="scalar_fp_percentage" title="Operation mix" name="Floating point" units="%"
            groups="operation_mix"
            formula="100 * VFP_SPEC / INST_SPEC"
            description="Scalar floating-point operations, as a share of all that were issued"/>
    <metric id="branch_percentage" title="Operation mix" name="Branches" units="%"
            groups="operation_mix"
            formula="100 * PC_WRITE_SPEC / INST_SPEC"
            description="Branches, as a share of all that were issued"/>
    <metric id="crypto_percentage" title="Operation mix" name="Cryptography" units="%"
            groups="operation_mix"
            formula="100 * CRYPTO_SPEC / INST_SPEC"
            description="Cryptographic operations, as a share of all that were issued"/>
  </core>

  <core id="armv7" extends="arm" cycles="0xff" counters="4"/>
  <core id="armv8" extends="arm" cycles="0x11" counters="6"/>

  <!-- For cores whose own list is not known. Sysfs adds to these, and rules out those that the core lacks. -->
  <core id="armv7_common" extends="armv7" events="0x00-0x12"/>
  <core id="armv8_common" extends="armv8" events="0x01-0x1d 0x1f-0x26"/>
  <core id="Other" extends="armv8_common"/>
</tables>
