<?xml version="1.0" encoding="UTF-8"?>
<!-- The events that the Arm architecture names. Cores list theirs by code. -->
<tables>
  <dictionary id="arm">
    <event code="0x00" name="SW_INCR" description="Writes to the software increment register"/>
    <event code="0x01" name="L1I_CACHE_REFILL" title="Cache"
           description="Misses that refilled the level 1 instruction cache"/>
    <event code="0x02" name="L1I_TLB_REFILL" title="TLB"
           description="Misses that refilled the level 1 instruction TLB"/>
    <event code="0x03" name="L1D_CACHE_REFILL" title="Cache"
           description="Misses that refilled the level 1 data cache"/>
    <event code="0x04" name="L1D_CACHE" title="Cache" description="Accesses to the level 1 data cache"/>
    <event code="0x05" name="L1D_TLB_REFILL" title="TLB" description="Misses that refilled the level 1 data TLB"/>
    <event code="0x06" name="LD_RETIRED" title="Instructions" description="Loads that completed"/>
    <event code="0x07" name="ST_RETIRED" title="Instructions" description="Stores that completed"/>
    <event code="0x08" name="INST_RETIRED" title="Instructions" description="Instructions that completed"/>
    <event code="0x09" name="EXC_TAKEN" title="Exceptions" description="Exceptions of any kind"/>
    <event code="0x0a" name="EXC_RETURN" title="Exceptions" description="Returns from exceptions"/>
    <event code="0x0b" name="CID_WRITE_RETIRED" title="Instructions" description="Writes to the context id register"/>
    <event code="0x0c" name="PC_WRITE_RETIRED" title="Branches" description="Changes of flow that software made"/>
    <event code="0x0d" name="BR_IMMED_RETIRED" title="Branches" description="Direct branches that completed"/>
    <event code="0x0e" name="BR_RETURN_RETIRED" title="Branches" description="Function returns that completed"/>
    <event code="0x0f" name="UNALIGNED_LDST_RETIRED" title="Memory"
           description="Unaligned loads and stores that completed"/>
    <event code="0x10" name="BR_MIS_PRED" title="Branches"
           description="Branches that were predicted wrongly or not at all, speculative ones included"/>
    <event code="0x11" name="CPU_CYCLES" title="Cycles" description="Clock cycles of the core"/>
    <event code="0x12" name="BR_PRED" title="Branches"
           description="Branches that could be predicted, speculative ones included"/>
    <event code="0x13" name="MEM_ACCESS" title="Memory" description="Data reads and writes"/>
    <event code="0x14" name="L1I_CACHE" title="Cache" description="Accesses to the level 1 instruction cache"/>
    <event code="0x15" name="L1D_CACHE_WB" title="Cache" description="Write-backs from the level 1 data cache"/>
    <event code="0x16" name="L2D_CACHE" title="Cache" description="Accesses to the level 2 cache"/>
    <event code="0x17" name="L2D_CACHE_REFILL" title="Cache" description="Misses that refilled the level 2 cache"/>
    <event code="0x18" name="L2D_CACHE_WB" title="Cache" description="Write-backs from the level 2 cache"/>
    <event code="0x19" name="BUS_ACCESS" title="Bus" description="Transfers between the core and its bus"/>
    <event code="0x1a" name="MEMORY_ERROR" title="Memory"
           description="Parity and ECC errors in the core's own memories"/>
    <event code="0x1b" name="INST_SPEC" title="Instructions"
           description="Instructions issued, whether or not they completed"/>
    <event code="0x1c" name="TTBR_WRITE_RETIRED" title="Instructions" description="Changes of the translation table"/>
    <event code="0x1d" name="BUS_CYCLES" title="Bus" description="Clock cycles of the core's bus"/>
    <event code="0x1e" name="CHAIN" description="Overflows of the counter below, which joins the two"/>
    <event code="0x1f" name="L1D_CACHE_ALLOCATE" title="Cache"
           description="Lines taken without a refill in the level 1 data cache"/>
    <event code="0x20" name="L2D_CACHE_ALLOCATE" title="Cache"
           description="Lines taken without a refill in the level 2 cache"/>
    <event code="0x21" name="BR_RETIRED" title="Branches" description="Branches that completed"/>
    <event code="0x22" name="BR_MIS_PRED_RETIRED" title="Branches"
           description="Completed branches that were predicted wrongly"/>
    <event code="0x23" name="STALL_FRONTEND" title="Stalls"
           description="Cycles in which the front end had nothing to issue"/>
    <event code="0x24" name="STALL_BACKEND" title="Stalls"
           description="Cycles in which the back end could take nothing"/>
    <event code="0x25" name="L1D_TLB" title="TLB" description="Accesses to the level 1 data TLB"/>
    <event code="0x26" name="L1I_TLB" title="TLB" description="Accesses to the level 1 instruction TLB"/>
    <event code="0x27" name="L2I_CACHE" title="Cache" description="Accesses to the level 2 instruction cache"/>
    <event code="0x28" name="L2I_CACHE_REFILL" title="Cache"
           description="Misses that refilled the level 2 instruction cache"/>
    <event code="0x29" name="L3D_CACHE_ALLOCATE" title="Cache"
           description="Lines taken without a refill in the level 3 cache"/>
    <event code="0x2a" name="L3D_CACHE_REFILL" title="Cache" description="Misses that refilled the level 3 cache"/>
    <event code="0x2b" name="L3D_CACHE" title="Cache" description="Accesses to the level 3 cache"/>
    <event code="0x2c" name="L3D_CACHE_WB" title="Cache" description="Write-backs from the level 3 cache"/>
    <event code="0x2d" name="L2D_TLB_REFILL" title="TLB" description="Misses that refilled the level 2 TLB"/>
    <event code="0x2e" name="L2I_TLB_REFILL" title="TLB"
           description="Misses that refilled the level 2 instruction TLB"/>
    <event code="0x2f" name="L2D_TLB" title="TLB" description="Accesses to the level 2 TLB"/>
    <event code="0x30" name="L2I_TLB" title="TLB" description="Accesses to the level 2 instruction TLB"/>
    <event code="0x31" name="REMOTE_ACCESS" title="Memory" description="Accesses to another socket"/>
    <event code="0x32" name="LL_CACHE" title="Cache" description="Accesses to the last-level cache"/>
    <event code="0x33" name="LL_CACHE_MISS" title="Cache" description="Misses in the last-level cache"/>
    <event code="0x34" name="DTLB_WALK" title="TLB" description="Page table walks for data"/>
    <event code="0x35" name="ITLB_WALK" title="TLB" description="Page table walks for instructions"/>
    <event code="0x36" name="LL_CACHE_RD" title="Cache" description="Reads from the last-level cache"/>
    <event code="0x37" name="LL_CACHE_MISS_RD" title="Cache" description="Reads that missed the last-level cache"/>
    <event code="0x38" name="REMOTE_ACCESS_RD" title="Memory" description="Reads from another socket"/>
    <event code="0x39" name="L1D_CACHE_LMISS_RD" title="Cache"
           description="Reads that missed the level 1 data cache and waited long"/>
    <event code="0x3a" name="OP_RETIRED" title="Instructions" description="Micro-operations that completed"/>
    <event code="0x3b" name="OP_SPEC" title="Instructions"
           description="Micro-operations issued, whether or not they completed"/>
    <event code="0x3c" name="STALL" title="Stalls" description="Cycles in which nothing was issued"/>
    <event code="0x3d" name="STALL_SLOT_BACKEND" title="Stalls"
           description="Issue slots left empty because of the back end"/>
    <event code="0x3e" name="STALL_SLOT_FRONTEND" title="Stalls"
           description="Issue slots left empty because of the front end"/>
    <event code="0x3f" name="STALL_SLOT" title="Stalls" description="Issue slots left empty"/>
    <event code="0x40" name="L1D_CACHE_RD" title="Cache" description="Reads from the level 1 data cache"/>
    <event code="0x41" name="L1D_CACHE_WR" title="Cache" description="Writes to the level 1 data cache"/>
    <event code="0x42" name="L1D_CACHE_REFILL_RD" title="Cache"
           description="Reads that refilled the level 1 data cache"/>
    <event code="0x43" name="L1D_CACHE_REFILL_WR" title="Cache"
           description="Writes that refilled the level 1 data cache"/>
    <event code="0x44" name="L1D_CACHE_REFILL_INNER" title="Cache"/>
    <event code="0x45" name="L1D_CACHE_REFILL_OUTER" title="Cache"/>
    <event code="0x46" name="L1D_CACHE_WB_VICTIM" title="Cache"/>
    <event code="0x47" name="L1D_CACHE_WB_CLEAN" title="Cache"/>
    <event code="0x48" name="L1D_CACHE_INVAL" title="Cache" description="Invalidations in the level 1 data cache"/>
    <event code="0x4c" name="L1D_TLB_REFILL_RD" title="TLB" description="Reads that refilled the level 1 data TLB"/>
    <event code="0x4d" name="L1D_TLB_REFILL_WR" title="TLB" description="Writes that refilled the level 1 data TLB"/>
    <event code="0x4e" name="L1D_TLB_RD" title="TLB" description="Reads from the level 1 data TLB"/>
    <event code="0x4f" name="L1D_TLB_WR" title="TLB" description="Writes to the level 1 data TLB"/>
    <event code="0x50" name="L2D_CACHE_RD" title="Cache" description="Reads from the level 2 cache"/>
    <event code="0x51" name="L2D_CACHE_WR" title="Cache" description="Writes to the level 2 cache"/>
    <event code="0x52" name="L2D_CACHE_REFILL_RD" title="Cache" description="Reads that refilled the level 2 cache"/>
    <event code="0x53" name="L2D_CACHE_REFILL_WR" title="Cache" description="Writes that refilled the level 2 cache"/>
    <event code="0x56" name="L2D_CACHE_WB_VICTIM" title="Cache"/>
    <event code="0x57" name="L2D_CACHE_WB_CLEAN" title="Cache"/>
    <event code="0x58" name="L2D_CACHE_INVAL" title="Cache" description="Invalidations in the level 2 cache"/>
    <event code="0x5c" name="L2D_TLB_REFILL_RD" title="TLB" description="Reads that refilled the level 2 TLB"/>
    <event code="0x5d" name="L2D_TLB_REFILL_WR" title="TLB" description="Writes that refilled the level 2 TLB"/>
    <event code="0x5e" name="L2D_TLB_RD" title="TLB" description="Reads from the level 2 TLB"/>
    <event code="0x5f" name="L2D_TLB_WR" title="TLB" description="Writes to the level 2 TLB"/>
    <event code="0x60" name="BUS_ACCESS_RD" title="Bus" description="Reads over the core's bus"/>
    <event code="0x61" name="BUS_ACCESS_WR" title="Bus" description="Writes over the core's bus"/>
    <event code="0x62" name="BUS_ACCESS_SHARED" title="Bus"/>
    <event code="0x63" name="BUS_ACCESS_NOT_SHARED" title="Bus"/>
    <event code="0x64" name="BUS_ACCESS_NORMAL" title="Bus"/>
    <event code="0x65" name="BUS_ACCESS_PERIPH" title="Bus"/>
    <event code="0x66" name="MEM_ACCESS_RD" title="Memory" description="Data reads"/>
    <event code="0x67" name="MEM_ACCESS_WR" title="Memory" description="Data writes"/>
    <event code="0x68" name="UNALIGNED_LD_SPEC" title="Memory"/>
    <event code="0x69" name="UNALIGNED_ST_SPEC" title="Memory"/>
    <event code="0x6a" name="UNALIGNED_LDST_SPEC" title="Memory"/>
    <event code="0x6c" name="LDREX_SPEC" title="Instructions" description="Exclusive loads issued"/>
    <event code="0x6d" name="STREX_PASS_SPEC" title="Instructions" description="Exclusive stores that succeeded"/>
    <event code="0x6e" name="STREX_FAIL_SPEC" title="Instructions" description="Exclusive stores that failed"/>
    <event code="0x6f" name="STREX_SPEC" title="Instructions"/>
    <event code="0x70" name="LD_SPEC" title="Instructions" description="Loads issued"/>
    <event code="0x71" name="ST_SPEC" title="Instructions" description="Stores issued"/>
    <event code="0x72" name="LDST_SPEC" title="Instructions" description="Loads and stores issued"/>
    <event code="0x73" name="DP_SPEC" title="Instructions" description="Integer operations issued"/>
    <event code="0x74" name="ASE_SPEC" title="Vectors" description="Neon operations issued"/>
    <event code="0x75" name="VFP_SPEC" title="Instructions" description="Scalar floating-point operations issued"/>
    <event code="0x76" name="PC_WRITE_SPEC" title="Branches" description="Changes of flow issued"/>
    <event code="0x77" name="CRYPTO_SPEC" title="Instructions" description="Cryptographic operations issued"/>
    <event code="0x78" name="BR_IMMED_SPEC" title="Branches" description="Direct branches issued"/>
    <event code="0x79" name="BR_RETURN_SPEC" title="Branches" description="Function returns issued"/>
    <event code="0x7a" name="BR_INDIRECT_SPEC" title="Branches" description="Indirect branches issued"/>
    <event code="0x7c" name="ISB_SPEC" title="Instructions" description="ISB barriers issued"/>
    <event code="0x7d" name="DSB_SPEC" title="Instructions" description="DSB barriers issued"/>
    <event code="0x7e" name="DMB_SPEC" title="Instructions" description="DMB barriers issued"/>
    <event code="0x81" name="EXC_UNDEF" title="Exceptions"/>
    <event code="0x82" name="EXC_SVC" title="Exceptions" description="System calls"/>
    <event code="0x83" name="EXC_PABORT" title="Exceptions"/>
    <event code="0x84" name="EXC_DABORT" title="Exceptions" description="Data aborts, page faults among them"/>
    <event code="0x86" name="EXC_IRQ" title="Exceptions" description="Interrupts"/>
    <event code="0x87" name="EXC_FIQ" title="Exceptions"/>
    <event code="0x88" name="EXC_SMC" title="Exceptions"/>
    <event code="0x8a" name="EXC_HVC" title="Exceptions"/>
    <event code="0x8b" name="EXC_TRAP_PABORT" title="Exceptions"/>
    <event code="0x8c" name="EXC_TRAP_DABORT" title="Exceptions"/>
    <event code="0x8d" name="EXC_TRAP_OTHER" title="Exceptions"/>
    <event code="0x8e" name="EXC_TRAP_IRQ" title="Exceptions"/>
    <event code="0x8f" name="EXC_TRAP_FIQ" title="Exceptions"/>
    <event code="0x90" name="RC_LD_SPEC" title="Instructions"/>
    <event code="0x91" name="RC_ST_SPEC" title="Instructions"/>
    <event code="0xa0" name="L3D_CACHE_RD" title="Cache" description="Reads from the level 3 cache"/>
    <event code="0xa1" name="L3D_CACHE_WR" title="Cache" description="Writes to the level 3 cache"/>
    <event code="0xa2" name="L3D_CACHE_REFILL_RD" title="Cache" description="Reads that refilled the level 3 cache"/>
    <event code="0xa3" name="L3D_CACHE_REFILL_WR" title="Cache" description="Writes that refilled the level 3 cache"/>
    <event code="0xa6" name="L3D_CACHE_WB_VICTIM" title="Cache"/>
    <event code="0xa7" name="L3D_CACHE_WB_CLEAN" title="Cache"/>
    <event code="0xa8" name="L3D_CACHE_INVAL" title="Cache" description="Invalidations in the level 3 cache"/>
    <event code="0x4000" name="SAMPLE_POP" title="SPE" description="Operations that SPE could have sampled"/>
    <event code="0x4001" name="SAMPLE_FEED" title="SPE" description="Operations that SPE sampled"/>
    <event code="0x4002" name="SAMPLE_FILTRATE" title="SPE" description="SPE samples that passed its filters"/>
    <event code="0x4003" name="SAMPLE_COLLISION" title="SPE"
           description="SPE samples dropped because one was in flight"/>
    <event code="0x4004" name="CNT_CYCLES" title="Cycles" description="Ticks of the constant-rate system counter"/>
    <event code="0x4005" name="STALL_BACKEND_MEM" title="Stalls"
           description="Cycles in which the back end waited for memory"/>
    <event code="0x4006" name="L1I_CACHE_LMISS" title="Cache"/>
    <event code="0x4009" name="L2D_CACHE_LMISS_RD" title="Cache"/>
    <event code="0x400a" name="L2I_CACHE_LMISS" title="Cache"/>
    <event code="0x400b" name="L3D_CACHE_LMISS_RD" title="Cache"/>
    <event code="0x400c" name="TRB_WRAP" title="Trace"/>
    <event code="0x400d" name="PMU_OVFS"/>
    <event code="0x400e" name="TRB_TRIG" title="Trace"/>
    <event code="0x400f" name="PMU_HOVFS"/>
    <event code="0x4010" name="TRCEXTOUT0" title="Trace"/>
    <event code="0x4011" name="TRCEXTOUT1" title="Trace"/>
    <event code="0x4012" name="TRCEXTOUT2" title="Trace"/>
    <event code="0x4013" name="TRCEXTOUT3" title="Trace"/>
    <event code="0x4018" name="CTI_TRIGOUT4" title="Trace"/>
    <event code="0x4019" name="CTI_TRIGOUT5" title="Trace"/>
    <event code="0x401a" name="CTI_TRIGOUT6" title="Trace"/>
    <event code="0x401b" name="CTI_TRIGOUT7" title="Trace"/>
    <event code="0x4020" name="LDST_ALIGN_LAT" title="Memory"/>
    <event code="0x4021" name="LD_ALIGN_LAT" title="Memory"/>
    <event code="0x4022" name="ST_ALIGN_LAT" title="Memory"/>
    <event code="0x4024" name="MEM_ACCESS_CHECKED" title="Memory"/>
    <event code="0x4025" name="MEM_ACCESS_CHECKED_RD" title="Memory"/>
    <event code="0x4026" name="MEM_ACCESS_CHECKED_WR" title="Memory"/>
    <event code="0x8000" name="SIMD_INST_RETIRED" title="Vectors"/>
    <event code="0x8001" name="ASE_INST_RETIRED" title="Vectors"/>
    <event code="0x8002" name="SVE_INST_RETIRED" title="Vectors"/>
    <event code="0x8003" name="ASE_SVE_INST_RETIRED" title="Vectors"/>
    <event code="0x8004" name="SIMD_INST_SPEC" title="Vectors"/>
    <event code="0x8005" name="ASE_INST_SPEC" title="Vectors"/>
    <event code="0x8006" name="SVE_INST_SPEC" title="Vectors" description="SVE operations issued"/>
    <event code="0x8007" name="ASE_SVE_INST_SPEC" title="Vectors"/>
    <event code="0x8008" name="UOP_SPEC" title="Instructions"/>
    <event code="0x8009" name="ASE_UOP_SPEC" title="Vectors"/>
    <event code="0x800a" name="SVE_UOP_SPEC" title="Vectors"/>
    <event code="0x800b" name="ASE_SVE_UOP_SPEC" title="Vectors"/>
    <event code="0x800c" name="SIMD_UOP_SPEC" title="Vectors"/>
    <event code="0x800e" name="SVE_MATH_SPEC" title="Vectors"/>
    <event code="0x8010" name="FP_SPEC" title="Instructions"/>
    <event code="0x8011" name="ASE_FP_SPEC" title="Vectors"/>
    <event code="0x8012" name="SVE_FP_SPEC" title="Vectors"/>
    <event code="0x8013" name="ASE_SVE_FP_SPEC" title="Vectors"/>
    <event code="0x8014" name="FP_HP_SPEC" title="Instructions"/>
    <event code="0x8015" name="ASE_FP_HP_SPEC" title="Vectors"/>
    <event code="0x8016" name="SVE_FP_HP_SPEC" title="Vectors"/>
    <event code="0x8017" name="ASE_SVE_FP_HP_SPEC" title="Vectors"/>
    <event code="0x8018" name="FP_SP_SPEC" title="Instructions"/>
    <event code="0x8019" name="ASE_FP_SP_SPEC" title="Vectors"/>
    <event code="0x801a" name="SVE_FP_SP_SPEC" title="Vectors"/>
    <event code="0x801b" name="ASE_SVE_FP_SP_SPEC" title="Vectors"/>
    <event code="0x801c" name="FP_DP_SPEC" title="Instructions"/>
    <event code="0x801d" name="ASE_FP_DP_SPEC" title="Vectors"/>
    <event code="0x801e" name="SVE_FP_DP_SPEC" title="Vectors"/>
    <event code="0x801f" name="ASE_SVE_FP_DP_SPEC" title="Vectors"/>
    <event code="0x8020" name="FP_DIV_SPEC" title="Instructions"/>
    <event code="0x8021" name="ASE_FP_DIV_SPEC" title="Vectors"/>
    <event code="0x8022" name="SVE_FP_DIV_SPEC" title="Vectors"/>
    <event code="0x8023" name="ASE_SVE_FP_DIV_SPEC" title="Vectors"/>
    <event code="0x8024" name="FP_SQRT_SPEC" title="Instructions"/>
    <event code="0x8025" name="ASE_FP_SQRT_SPEC" title="Vectors"/>
    <event code="0x8026" name="SVE_FP_SQRT_SPEC" title="Vectors"/>
    <event code="0x8027" name="ASE_SVE_FP_SQRT_SPEC" title="Vectors"/>
    <event code="0x8028" name="FP_FMA_SPEC" title="Instructions"/>
    <event code="0x8029" name="ASE_FP_FMA_SPEC" title="Vectors"/>
    <event code="0x802a" name="SVE_FP_FMA_SPEC" title="Vectors"/>
    <event code="0x802b" name="ASE_SVE_FP_FMA_SPEC" title="Vectors"/>
    <event code="0x802c" name="FP_MUL_SPEC" title="Instructions"/>
    <event code="0x802d" name="ASE_FP_MUL_SPEC" title="Vectors"/>
    <event code="0x802e" name="SVE_FP_MUL_SPEC" title="Vectors"/>
    <event code="0x802f" name="ASE_SVE_FP_MUL_SPEC" title="Vectors"/>
    <event code="0x8030" name="FP_ADDSUB_SPEC" title="Instructions"/>
    <event code="0x8031" name="ASE_FP_ADDSUB_SPEC" title="Vectors"/>
    <event code="0x8032" name="SVE_FP_ADDSUB_SPEC" title="Vectors"/>
    <event code="0x8033" name="ASE_SVE_FP_ADDSUB_SPEC" title="Vectors"/>
    <event code="0x8034" name="FP_RECPE_SPEC" title="Instructions"/>
    <event code="0x8035" name="ASE_FP_RECPE_SPEC" title="Vectors"/>
    <event code="0x8036" name="SVE_FP_RECPE_SPEC" title="Vectors"/>
    <event code="0x8037" name="ASE_SVE_FP_RECPE_SPEC" title="Vectors"/>
    <event code="0x8038" name="FP_CVT_SPEC" title="Instructions"/>
    <event code="0x8039" name="ASE_FP_CVT_SPEC" title="Vectors"/>
    <event code="0x803a" name="SVE_FP_CVT_SPEC" title="Vectors"/>
    <event code="0x803b" name="ASE_SVE_FP_CVT_SPEC" title="Vectors"/>
    <event code="0x803c" name="SVE_FP_AREDUCE_SPEC" title="Vectors"/>
    <event code="0x803d" name="ASE_FP_PREDUCE_SPEC" title="Vectors"/>
    <event code="0x803e" name="SVE_FP_VREDUCE_SPEC" title="Vectors"/>
    <event code="0x803f" name="ASE_SVE_FP_VREDUCE_SPEC" title="Vectors"/>
    <event code="0x8040" name="INT_SPEC" title="Instructions"/>
    <event code="0x8041" name="ASE_INT_SPEC" title="Vectors"/>
    <event code="0x8042" name="SVE_INT_SPEC" title="Vectors"/>
    <event code="0x8043" name="ASE_SVE_INT_SPEC" title="Vectors"/>
    <event code="0x8044" name="INT_DIV_SPEC" title="Instructions"/>
    <event code="0x8045" name="INT_DIV64_SPEC" title="Instructions"/>
    <event code="0x8046" name="SVE_INT_DIV_SPEC" title="Vectors"/>
    <event code="0x8047" name="SVE_INT_DIV64_SPEC" title="Vectors"/>
    <event code="0x8048" name="INT_MUL_SPEC" title="Instructions"/>
    <event code="0x8049" name="ASE_INT_MUL_SPEC" title="Vectors"/>
    <event code="0x804a" name="SVE_INT_MUL_SPEC" title="Vectors"/>
    <event code="0x804b" name="ASE_SVE_INT_MUL_SPEC" title="Vectors"/>
    <event code="0x804c" name="INT_MUL64_SPEC" title="Instructions"/>
    <event code="0x804d" name="SVE_INT_MUL64_SPEC" title="Vectors"/>
    <event code="0x804e" name="INT_MULH64_SPEC" title="Instructions"/>
    <event code="0x804f" name="SVE_INT_MULH64_SPEC" title="Vectors"/>
    <event code="0x8058" name="NONFP_SPEC" title="Instructions"/>
    <event code="0x8059" name="ASE_NONFP_SPEC" title="Vectors"/>
    <event code="0x805a" name="SVE_NONFP_SPEC" title="Vectors"/>
    <event code="0x805b" name="ASE_SVE_NONFP_SPEC" title="Vectors"/>
    <event code="0x805d" name="ASE_INT_VREDUCE_SPEC" title="Vectors"/>
    <event code="0x805e" name="SVE_INT_VREDUCE_SPEC" title="Vectors"/>
    <event code="0x805f" name="ASE_SVE_INT_VREDUCE_SPEC" title="Vectors"/>
    <event code="0x8060" name="SVE_PERM_SPEC" title="Vectors"/>
    <event code="0x8061" name="SVE_PERM_IGRANULE_SPEC" title="Vectors"/>
    <event code="0x8062" name="SVE_PERM_XGRANULE_SPEC" title="Vectors"/>
    <event code="0x8063" name="SVE_PERM_VARIABLE_SPEC" title="Vectors"/>
    <event code="0x8064" name="SVE_XPIPE_SPEC" title="Vectors"/>
    <event code="0x8065" name="SVE_XPIPE_Z2R_SPEC" title="Vectors"/>
    <event code="0x8066" name="SVE_XPIPE_R2Z_SPEC" title="Vectors"/>
    <event code="0x8067" name="SVE_PGEN_NVEC_SPEC" title="Vectors"/>
    <event code="0x8068" name="SVE_PGEN_SPEC" title="Vectors"/>
    <event code="0x8069" name="SVE_PGEN_FLG_SPEC" title="Vectors"/>
    <event code="0x806a" name="SVE_PGEN_CMP_SPEC" title="Vectors"/>
    <event code="0x806b" name="SVE_PGEN_FCM_SPEC" title="Vectors"/>
    <event code="0x806c" name="SVE_PGEN_LOGIC_SPEC" title="Vectors"/>
    <event code="0x806d" name="SVE_PPERM_SPEC" title="Vectors"/>
    <event code="0x806e" name="SVE_PSCAN_SPEC" title="Vectors"/>
    <event code="0x806f" name="SVE_PCNT_SPEC" title="Vectors"/>
    <event code="0x8070" name="SVE_PLOOP_WHILE_SPEC" title="Vectors"/>
    <event code="0x8071" name="SVE_PLOOP_TEST_SPEC" title="Vectors"/>
    <event code="0x8072" name="SVE_PLOOP_ELTS_SPEC" title="Vectors"/>
    <event code="0x8073" name="SVE_PLOOP_TERM_SPEC" title="Vectors"/>
    <event code="0x8074" name="SVE_PRED_SPEC" title="Vectors"/>
    <event code="0x8075" name="SVE_PRED_EMPTY_SPEC" title="Vectors"/>
    <event code="0x8076" name="SVE_PRED_FULL_SPEC" title="Vectors"/>
    <event code="0x8077" name="SVE_PRED_PARTIAL_SPEC" title="Vectors"/>
    <event code="0x8078" name="SVE_UNPRED_SPEC" title="Vectors"/>
    <event code="0x8079" name="SVE_PRED_NOT_FULL_SPEC" title="Vectors"/>
    <event code="0x807c" name="SVE_MOVPRFX_SPEC" title="Vectors"/>
    <event code="0x807d" name="SVE_MOVPRFX_Z_SPEC" title="Vectors"/>
    <event code="0x807e" name="SVE_MOVPRFX_M_SPEC" title="Vectors"/>
    <event code="0x807f" name="SVE_MOVPRFX_U_SPEC" title="Vectors"/>
    <event code="0x8080" name="SVE_LDST_SPEC" title="Vectors"/>
    <event code="0x8081" name="SVE_LD_SPEC" title="Vectors"/>
    <event code="0x8082" name="SVE_ST_SPEC" title="Vectors"/>
    <event code="0x8083" name="SVE_PRF_SPEC" title="Vectors"/>
    <event code="0x8084" name="ASE_SVE_LDST_SPEC" title="Vectors"/>
    <event code="0x8085" name="ASE_SVE_LD_SPEC" title="Vectors"/>
    <event code="0x8086" name="ASE_SVE_ST_SPEC" title="Vectors"/>
    <event code="0x8087" name="PRF_SPEC" title="Instructions"/>
    <event code="0x8088" name="BASE_LDST_REG_SPEC" title="Vectors"/>
    <event code="0x8089" name="BASE_LD_REG_SPEC" title="Vectors"/>
    <event code="0x808a" name="BASE_ST_REG_SPEC" title="Vectors"/>
    <event code="0x808b" name="BASE_PRF_SPEC" title="Vectors"/>
    <event code="0x808c" name="FPASE_LDST_REG_SPEC" title="Vectors"/>
    <event code="0x808d" name="FPASE_LD_REG_SPEC" title="Vectors"/>
    <event code="0x808e" name="FPASE_ST_REG_SPEC" title="Vectors"/>
    <event code="0x8090" name="SVE_LDST_REG_SPEC" title="Vectors"/>
    <event code="0x8091" name="SVE_LDR_REG_SPEC" title="Vectors"/>
    <event code="0x8092" name="SVE_STR_REG_SPEC" title="Vectors"/>
    <event code="0x8094" name="SVE_LDST_PREG_SPEC" title="Vectors"/>
    <event code="0x8095" name="SVE_LDR_PREG_SPEC" title="Vectors"/>
    <event code="0x8096" name="SVE_STR_PREG_SPEC" title="Vectors"/>
    <event code="0x8098" name="SVE_LDST_ZREG_SPEC" title="Vectors"/>
    <event code="0x8099" name="SVE_LDR_ZREG_SPEC" title="Vectors"/>
    <event code="0x809a" name="SVE_STR_ZREG_SPEC" title="Vectors"/>
    <event code="0x809c" name="SVE_LDST_CONTIG_SPEC" title="Vectors"/>
    <event code="0x809d" name="SVE_LD_CONTIG_SPEC" title="Vectors"/>
    <event code="0x809e" name="SVE_ST_CONTIG_SPEC" title="Vectors"/>
    <event code="0x809f" name="SVE_PRF_CONTIG_SPEC" title="Vectors"/>
    <event code="0x80a0" name="SVE_LDSTNT_CONTIG_SPEC" title="Vectors"/>
    <event code="0x80a1" name="SVE_LDNT_CONTIG_SPEC" title="Vectors"/>
    <event code="0x80a2" name="SVE_STNT_CONTIG_SPEC" title="Vectors"/>
    <event code="0x80a4" name="ASE_SVE_LDST_MULTI_SPEC" title="Vectors"/>
    <event code="0x80a5" name="ASE_SVE_LD_MULTI_SPEC" title="Vectors"/>
    <event code="0x80a6" name="ASE_SVE_ST_MULTI_SPEC" title="Vectors"/>
    <event code="0x80a8" name="SVE_LDST_MULTI_SPEC" title="Vectors"/>
    <event code="0x80a9" name="SVE_LD_MULTI_SPEC" title="Vectors"/>
    <event code="0x80aa" name="SVE_ST_MULTI_SPEC" title="Vectors"/>
    <event code="0x80ac" name="SVE_LDST_NONCONTIG_SPEC" title="Vectors"/>
    <event code="0x80ad" name="SVE_LD_GATHER_SPEC" title="Vectors"/>
    <event code="0x80ae" name="SVE_ST_SCATTER_SPEC" title="Vectors"/>
    <event code="0x80af" name="SVE_PRF_GATHER_SPEC" title="Vectors"/>
    <event code="0x80b0" name="SVE_LDST64_NONCONTIG_SPEC" title="Vectors"/>
    <event code="0x80b1" name="SVE_LD64_GATHER_SPEC" title="Vectors"/>
    <event code="0x80b2" name="SVE_ST64_SCATTER_SPEC" title="Vectors"/>
    <event code="0x80b3" name="SVE_PRF64_GATHER_SPEC" title="Vectors"/>
    <event code="0x80b4" name="ASE_SVE_UNALIGNED_LDST_SPEC" title="Memory"/>
    <event code="0x80b5" name="ASE_SVE_UNALIGNED_LD_SPEC" title="Memory"/>
    <event code="0x80b6" name="ASE_SVE_UNALIGNED_ST_SPEC" title="Memory"/>
    <event code="0x80b8" name="ASE_SVE_UNALIGNED_CONTIG_LDST_SPEC" title="Memory"/>
    <event code="0x80b9" name="ASE_SVE_UNALIGNED_CONTIG_LD_SPEC" title="Memory"/>
    <event code="0x80ba" name="ASE_SVE_UNALIGNED_CONTIG_ST_SPEC" title="Memory"/>
    <event code="0x80bc" name="SVE_LDFF_SPEC" title="Vectors"/>
    <event code="0x80bd" name="SVE_LDFF_FAULT_SPEC" title="Vectors"/>
    <event code="0x80c0" name="FP_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80c1" name="FP_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80c2" name="FP_HP_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80c3" name="FP_HP_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80c4" name="FP_SP_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80c5" name="FP_SP_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80c6" name="FP_DP_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80c7" name="FP_DP_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80c8" name="INT_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80c9" name="INT_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80ca" name="LDST_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80cb" name="LDST_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80cc" name="LD_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80cd" name="LD_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80ce" name="ST_SCALE_OPS_SPEC" title="Instructions"/>
    <event code="0x80cf" name="ST_FIXED_OPS_SPEC" title="Instructions"/>
    <event code="0x80da" name="LDST_SCALE_BYTES_SPEC" title="Instructions"/>
    <event code="0x80db" name="LDST_FIXED_BYTES_SPEC" title="Instructions"/>
    <event code="0x80dc" name="LD_SCALE_BYTES_SPEC" title="Instructions"/>
    <event code="0x80dd" name="LD_FIXED_BYTES_SPEC" title="Instructions"/>
    <event code="0x80de" name="ST_SCALE_BYTES_SPEC" title="Instructions"/>
    <event code="0x80df" name="ST_FIXED_BYTES_SPEC" title="Instructions"/>
    <event code="0x80e1" name="ASE_INT8_SPEC" title="Vectors"/>
    <event code="0x80e2" name="SVE_INT8_SPEC" title="Vectors"/>
    <event code="0x80e3" name="ASE_SVE_INT8_SPEC" title="Vectors"/>
    <event code="0x80e5" name="ASE_INT16_SPEC" title="Vectors"/>
    <event code="0x80e6" name="SVE_INT16_SPEC" title="Vectors"/>
    <event code="0x80e7" name="ASE_SVE_INT16_SPEC" title="Vectors"/>
    <event code="0x80e9" name="ASE_INT32_SPEC" title="Vectors"/>
    <event code="0x80ea" name="SVE_INT32_SPEC" title="Vectors"/>
    <event code="0x80eb" name="ASE_SVE_INT32_SPEC" title="Vectors"/>
    <event code="0x80ed" name="ASE_INT64_SPEC" title="Vectors"/>
    <event code="0x80ee" name="SVE_INT64_SPEC" title="Vectors"/>
    <event code="0x80ef" name="ASE_SVE_INT64_SPEC" title="Vectors"/>
    <event code="0x80f1" name="ASE_FP_DOT_SPEC" title="Vectors"/>
    <event code="0x80f2" name="SVE_FP_DOT_SPEC" title="Vectors"/>
    <event code="0x80f3" name="ASE_SVE_FP_DOT_SPEC" title="Vectors"/>
    <event code="0x80f5" name="ASE_FP_MMLA_SPEC" title="Vectors"/>
    <event code="0x80f6" name="SVE_FP_MMLA_SPEC" title="Vectors"/>
    <event code="0x80f7" name="ASE_SVE_FP_MMLA_SPEC" title="Vectors"/>
    <event code="0x80f9" name="ASE_INT_DOT_SPEC" title="Vectors"/>
    <event code="0x80fa" name="SVE_INT_DOT_SPEC" title="Vectors"/>
    <event code="0x80fb" name="ASE_SVE_INT_DOT_SPEC" title="Vectors"/>
    <event code="0x80fd" name="ASE_INT_MMLA_SPEC" title="Vectors"/>
    <event code="0x80fe" name="SVE_INT_MMLA_SPEC" title="Vectors"/>
    <event code="0x80ff" name="ASE_SVE_INT_MMLA_SPEC" title="Vectors"/>
    <event code="0x8107" name="BR_SKIP_RETIRED" title="Branches"/>
    <event code="0x8108" name="BR_IMMED_TAKEN_RETIRED" title="Branches"/>
    <event code="0x8109" name="BR_IMMED_SKIP_RETIRED" title="Branches"/>
    <event code="0x810a" name="BR_IND_TAKEN_RETIRED" title="Branches"/>
    <event code="0x810b" name="BR_IND_SKIP_RETIRED" title="Branches"/>
    <event code="0x810c" name="BR_INDNR_TAKEN_RETIRED" title="Branches"/>
    <event code="0x810d" name="BR_INDNR_SKIP_RETIRED" title="Branches"/>
    <event code="0x810e" name="BR_RETURN_ANY_RETIRED" title="Branches"/>
    <event code="0x810f" name="BR_RETURN_SKIP_RETIRED" title="Branches"/>
    <event code="0x8110" name="BR_IMMED_PRED_RETIRED" title="Branches"/>
    <event code="0x8111" name="BR_IMMED_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x8112" name="BR_IND_PRED_RETIRED" title="Branches"/>
    <event code="0x8113" name="BR_IND_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x8114" name="BR_RETURN_PRED_RETIRED" title="Branches"/>
    <event code="0x8115" name="BR_RETURN_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x8116" name="BR_INDNR_PRED_RETIRED" title="Branches"/>
    <event code="0x8117" name="BR_INDNR_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x8118" name="BR_TAKEN_PRED_RETIRED" title="Branches"/>
    <event code="0x8119" name="BR_TAKEN_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x811a" name="BR_SKIP_PRED_RETIRED" title="Branches"/>
    <event code="0x811b" name="BR_SKIP_MIS_PRED_RETIRED" title="Branches"/>
    <event code="0x811c" name="BR_PRED_RETIRED" title="Branches"/>
    <event code="0x811d" name="BR_IND_RETIRED" title="Branches"/>
    <event code="0x811e" name="BR_INDNR_RETIRED" title="Branches"/>
    <event code="0x811f" name="BRB_FILTRATE" title="Branches"/>
    <event code="0x8120" name="INST_FETCH_PERCYC"/>
    <event code="0x8121" name="MEM_ACCESS_RD_PERCYC" title="Memory"/>
    <event code="0x8122" name="MEM_ACCESS_WR_PERCYC" title="Memory"/>
    <event code="0x8123" name="MEM_ACCESS_PERCYC" title="Memory"/>
    <event code="0x8124" name="INST_FETCH"/>
    <event code="0x8128" name="DTLB_WALK_PERCYC" title="TLB"/>
    <event code="0x8129" name="ITLB_WALK_PERCYC" title="TLB"/>
    <event code="0x812a" name="SAMPLE_FEED_BR" title="SPE"/>
    <event code="0x812b" name="SAMPLE_FEED_LD" title="SPE"/>
    <event code="0x812c" name="SAMPLE_FEED_ST" title="SPE"/>
    <event code="0x812d" name="SAMPLE_FEED_OP" title="SPE"/>
    <event code="0x812e" name="SAMPLE_FEED_EVENT" title="SPE"/>
    <event code="0x812f" name="SAMPLE_FEED_LAT" title="SPE"/>
    <event code="0x8130" name="L1D_TLB_RW" title="TLB"/>
    <event code="0x8131" name="L1I_TLB_RD" title="TLB" description="Reads from the level 1 instruction TLB"/>
    <event code="0x8132" name="L1D_TLB_PRFM" title="TLB"/>
    <event code="0x8133" name="L1I_TLB_PRFM" title="TLB"/>
    <event code="0x8134" name="DTLB_HWUPD" title="TLB"/>
    <event code="0x8135" name="ITLB_HWUPD" title="TLB"/>
    <event code="0x8136" name="DTLB_STEP" title="TLB"/>
    <event code="0x8137" name="ITLB_STEP" title="TLB"/>
    <event code="0x8138" name="DTLB_WALK_LARGE" title="TLB"/>
    <event code="0x8139" name="ITLB_WALK_LARGE" title="TLB"/>
    <event code="0x813a" name="DTLB_WALK_SMALL" title="TLB"/>
    <event code="0x813b" name="ITLB_WALK_SMALL" title="TLB"/>
    <event code="0x813c" name="DTLB_WALK_RW" title="TLB"/>
    <event code="0x813d" name="ITLB_WALK_RD" title="TLB"/>
    <event code="0x813e" name="DTLB_WALK_PRFM" title="TLB"/>
    <event code="0x813f" name="ITLB_WALK_PRFM" title="TLB"/>
    <event code="0x8140" name="L1D_CACHE_RW" title="Cache"/>
    <event code="0x8141" name="L1I_CACHE_RD" title="Cache" description="Reads from the level 1 instruction cache"/>
    <event code="0x8142" name="L1D_CACHE_PRFM" title="Cache"/>
    <event code="0x8143" name="L1I_CACHE_PRFM" title="Cache"/>
    <event code="0x8144" name="L1D_CACHE_MISS" title="Cache"/>
    <event code="0x8145" name="L1I_CACHE_HWPRF" title="Cache"/>
    <event code="0x8146" name="L1D_CACHE_REFILL_PRFM" title="Cache"/>
    <event code="0x8147" name="L1I_CACHE_REFILL_PRFM" title="Cache"/>
    <event code="0x8148" name="L2D_CACHE_RW" title="Cache"/>
    <event code="0x8149" name="L2I_CACHE_RD" title="Cache" description="Reads from the level 2 instruction cache"/>
    <event code="0x814a" name="L2D_CACHE_PRFM" title="Cache"/>
    <event code="0x814b" name="L2I_CACHE_PRFM" title="Cache"/>
    <event code="0x814c" name="L2D_CACHE_MISS" title="Cache"/>
    <event code="0x814d" name="L2I_CACHE_HWPRF" title="Cache"/>
    <event code="0x814e" name="L2D_CACHE_REFILL_PRFM" title="Cache"/>
    <event code="0x814f" name="L2I_CACHE_REFILL_PRFM" title="Cache"/>
    <event code="0x8150" name="L3D_CACHE_RW" title="Cache"/>
    <event code="0x8151" name="L3D_CACHE_PRFM" title="Cache"/>
    <event code="0x8152" name="L3D_CACHE_MISS" title="Cache"/>
    <event code="0x8153" name="L3D_CACHE_REFILL_PRFM" title="Cache"/>
    <event code="0x8154" name="L1D_CACHE_HWPRF" title="Cache"/>
    <event code="0x8155" name="L2D_CACHE_HWPRF" title="Cache"/>
    <event code="0x8156" name="L3D_CACHE_HWPRF" title="Cache"/>
    <event code="0x8158" name="STALL_FRONTEND_MEMBOUND" title="Stalls"/>
    <event code="0x8159" name="STALL_FRONTEND_L1I" title="Stalls"/>
    <event code="0x815a" name="STALL_FRONTEND_L2I" title="Stalls"/>
    <event code="0x815b" name="STALL_FRONTEND_MEM" title="Stalls"/>
    <event code="0x815c" name="STALL_FRONTEND_TLB" title="Stalls"/>
    <event code="0x8160" name="STALL_FRONTEND_CPUBOUND" title="Stalls"/>
    <event code="0x8161" name="STALL_FRONTEND_FLOW" title="Stalls"/>
    <event code="0x8162" name="STALL_FRONTEND_FLUSH" title="Stalls"
           description="Cycles in which the front end recovered from a flush"/>
    <event code="0x8163" name="STALL_FRONTEND_RENAME" title="Stalls"/>
    <event code="0x8164" name="STALL_BACKEND_MEMBOUND" title="Stalls"/>
    <event code="0x8165" name="STALL_BACKEND_L1D" title="Stalls"/>
    <event code="0x8166" name="STALL_BACKEND_L2D" title="Stalls"/>
    <event code="0x8167" name="STALL_BACKEND_TLB" title="Stalls"/>
    <event code="0x8168" name="STALL_BACKEND_ST" title="Stalls"/>
    <event code="0x816a" name="STALL_BACKEND_CPUBOUND" title="Stalls"/>
    <event code="0x816b" name="STALL_BACKEND_BUSY" title="Stalls"/>
    <event code="0x816c" name="STALL_BACKEND_ILOCK" title="Stalls"/>
    <event code="0x816d" name="STALL_BACKEND_RENAME" title="Stalls"/>
  </dictionary>
</tables>
