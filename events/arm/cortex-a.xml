<?xml version="1.0" encoding="UTF-8"?>
<!-- Cortex-A cores. -->
<tables>
  <core id="ARMv7_Cortex_A5" name="Cortex-A5" cpuid="0x41c05" extends="armv7" counters="2"
        events="0x00-0x15 0x86-0x87"
        unnamed="0xc0-0xc9"/>
  <core id="ARMv7_Cortex_A7" name="Cortex-A7" cpuid="0x41c07" extends="armv7" counters="4"
        events="0x00-0x19 0x1d 0x60-0x61 0x86-0x87"
        unnamed="0xc0-0xca"/>
  <core id="ARMv7_Cortex_A8" name="Cortex-A8" cpuid="0x41c08" extends="armv7" counters="4"
        events="0x00-0x12 0x40-0x48 0x4c-0x53 0x56-0x58 0x70-0x72"
        unnamed="0x49-0x4b 0x54-0x55 0x59-0x5a"/>
  <core id="ARMv7_Cortex_A9" name="Cortex-A9" cpuid="0x41c09" extends="armv7" counters="6"
        events="0x00-0x10 0x12"
        unnamed="0x40-0x42 0x50-0x51 0x60-0x6b 0x6e 0x70-0x74 0x80-0x86 0x8a-0x8e 0x90-0x93 0xa0-0xa5">
    <!-- INST_RETIRED reads 0 here. Like Linux, metrics count the instructions that leave the rename stage. -->
    <define name="INST_RETIRED" formula="IMPDEF_68"/>
  </core>
  <core id="ARMv7_Cortex_A15" name="Cortex-A15" cpuid="0x41c0f" extends="armv7" counters="6"
        events="0x00-0x05 0x08-0x0b 0x10-0x1d 0x40-0x43 0x46-0x48 0x4c-0x4d 0x50-0x53 0x56-0x58 0x60-0x6a 0x6c-0x6e
                0x70-0x76 0x78-0x7a 0x7c-0x7e"/>
  <core id="ARMv7_Cortex_A12" name="Cortex-A17" cpuid="0x41c0d" extends="armv7" counters="6"
        events="0x01-0x05 0x08-0x0b 0x10-0x19 0x1b-0x1d 0x40-0x41 0x50-0x51 0x56-0x58 0x60 0x62-0x6a 0x6c 0x6e-0x76
                0x78-0x7a 0x7c-0x7e 0x81 0x8a"
        unnamed="0xc0-0xc4 0xca 0xd3 0xd8-0xdc 0xde-0xeb"/>
  <core id="ARMv7_Cortex_A17" name="Cortex-A17" cpuid="0x41c0e" extends="ARMv7_Cortex_A12" counters="6"/>
  <core id="ARMv8_Cortex_A32" name="Cortex-A32" cpuid="0x41d01" extends="armv8" counters="6"
        events="0x00-0x1a 0x1d-0x1e 0x60-0x61 0x7a 0x86-0x87"
        unnamed="0xc0-0xc2 0xc4-0xcc 0xd0-0xd2 0xe0-0xe8"/>
  <core id="ARMv8_Cortex_A34" name="Cortex-A34" cpuid="0x41d02" extends="ARMv8_Cortex_A32" counters="6"
        without="0xc6"/>
  <core id="ARMv8_Cortex_A35" name="Cortex-A35" cpuid="0x41d04" extends="ARMv8_Cortex_A32" counters="6"
        events="0x1b 0x73-0x75 0x77"/>
  <core id="ARMv8_Cortex_A53" name="Cortex-A53" cpuid="0x41d03" extends="ARMv8_Cortex_A32" counters="6"
        unnamed="0xc3"/>
  <core id="ARMv8_Cortex_A55" name="Cortex-A55" cpuid="0x41d05" extends="armv8" counters="6"
        events="0x00-0x1e 0x20-0x26 0x29-0x2b 0x2d 0x2f 0x34-0x38 0x40-0x45 0x50-0x53 0x60-0x61 0x66-0x67 0x70-0x7a
                0x86-0x87 0xa0 0xa2">
    <event code="0xc0" name="L3D_CACHE_REFILL_PREFETCH" title="Cache"/>
    <event code="0xc1" name="L2D_CACHE_REFILL_PREFETCH" title="Cache"/>
    <event code="0xc2" name="L1D_CACHE_REFILL_PREFETCH" title="Cache"/>
    <event code="0xc3" name="L2D_WS_MODE" title="Cache"/>
    <event code="0xc4" name="L1D_WS_MODE_ENTRY" title="Cache"/>
    <event code="0xc5" name="L1D_WS_MODE" title="Cache"/>
    <event code="0xc6" name="PREDECODE_ERROR"/>
    <event code="0xc7" name="L3D_WS_MODE" title="Cache"/>
    <event code="0xc9" name="BR_COND_PRED" title="Branches"/>
    <event code="0xca" name="BR_INDIRECT_MIS_PRED" title="Branches"/>
    <event code="0xcb" name="BR_INDIRECT_ADDR_MIS_PRED" title="Branches"/>
    <event code="0xcc" name="BR_COND_MIS_PRED" title="Branches"/>
    <event code="0xcd" name="BR_INDIRECT_ADDR_PRED" title="Branches"/>
    <event code="0xce" name="BR_RETURN_ADDR_PRED" title="Branches"/>
    <event code="0xcf" name="BR_RETURN_ADDR_MIS_PRED" title="Branches"/>
    <event code="0xd0" name="L2D_LLWALK_TLB" title="TLB"/>
    <event code="0xd1" name="L2D_LLWALK_TLB_REFILL" title="TLB"/>
    <event code="0xd2" name="L2D_L2WALK_TLB" title="TLB"/>
    <event code="0xd3" name="L2D_L2WALK_TLB_REFILL" title="TLB"/>
    <event code="0xd4" name="L2D_S2_TLB" title="TLB"/>
    <event code="0xd5" name="L2D_S2_TLB_REFILL" title="TLB"/>
    <event code="0xd6" name="L2D_CACHE_STASH_DROPPED" title="Cache"/>
    <event code="0xe1" name="STALL_FRONTEND_CACHE" title="Stalls"/>
    <event code="0xe2" name="STALL_FRONTEND_TLB" title="Stalls"/>
    <event code="0xe3" name="STALL_FRONTEND_PDERR" title="Stalls"/>
    <event code="0xe4" name="STALL_BACKEND_ILOCK" title="Stalls"/>
    <event code="0xe5" name="STALL_BACKEND_ILOCK_AGU" title="Stalls"/>
    <event code="0xe6" name="STALL_BACKEND_ILOCK_FPU" title="Stalls"/>
    <event code="0xe7" name="STALL_BACKEND_LD" title="Stalls"/>
    <event code="0xe8" name="STALL_BACKEND_ST" title="Stalls"/>
    <event code="0xe9" name="STALL_BACKEND_LD_CACHE" title="Stalls"/>
    <event code="0xea" name="STALL_BACKEND_LD_TLB" title="Stalls"/>
    <event code="0xeb" name="STALL_BACKEND_ST_STB" title="Stalls"/>
    <event code="0xec" name="STALL_BACKEND_ST_TLB" title="Stalls"/>
  </core>
  <core id="ARMv8_Cortex_A57" name="Cortex-A57" cpuid="0x41d07" extends="armv8" counters="6"
        events="0x00-0x05 0x08-0x0b 0x10-0x1e 0x40-0x43 0x46-0x48 0x4c-0x4d 0x50-0x53 0x56-0x58 0x60-0x6a 0x6c-0x6e
                0x70-0x7a 0x7c-0x7e 0x81-0x84 0x86-0x88 0x8a-0x91"/>
  <core id="ARMv8_Cortex_A72" name="Cortex-A72" cpuid="0x41d08" extends="ARMv8_Cortex_A57" counters="6"/>
  <core id="ARMv8_Cortex_A73" name="Cortex-A73" cpuid="0x41d09" extends="armv8" counters="6"
        events="0x00-0x05 0x08-0x0e 0x10-0x19 0x1b-0x1e 0x40-0x41 0x50-0x51 0x56-0x58 0x62-0x67 0x6a 0x6c 0x6e
                0x70-0x75 0x77 0x7a 0x7c-0x7e 0x8a">
    <event code="0xc0" name="LF_STALL" title="Stalls"/>
    <event code="0xc1" name="PTW_STALL" title="Stalls"/>
    <event code="0xc2" name="I_TAG_RAM_RD"/>
    <event code="0xc3" name="I_DATA_RAM_RD"/>
    <event code="0xc4" name="I_BTAC_RAM_RD"/>
    <event code="0xd3" name="D_LSU_SLOT_FULL"/>
    <event code="0xd8" name="LS_IQ_FULL"/>
    <event code="0xd9" name="DP_IQ_FULL"/>
    <event code="0xda" name="DE_IQ_FULL"/>
    <event code="0xdc" name="EXC_TRAP_HYP" title="Exceptions"/>
    <event code="0xde" name="ETM_EXT_OUT0"/>
    <event code="0xdf" name="ETM_EXT_OUT1"/>
    <event code="0xe0" name="MMU_PTW"/>
    <event code="0xe1" name="MMU_PTW_ST1"/>
    <event code="0xe2" name="MMU_PTW_ST2"/>
    <event code="0xe3" name="MMU_PTW_LSU"/>
    <event code="0xe4" name="MMU_PTW_ISIDE"/>
    <event code="0xe5" name="MMU_PTW_PLD"/>
    <event code="0xe6" name="MMU_PTW_CP15"/>
    <event code="0xe7" name="PLD_UTLB_REFILL" title="TLB"/>
    <event code="0xe8" name="CP15_UTLB_REFILL" title="TLB"/>
    <event code="0xe9" name="UTLB_FLUSH" title="TLB"/>
    <event code="0xea" name="TLB_ACCESS" title="TLB"/>
    <event code="0xeb" name="TLB_MISS" title="TLB"/>
    <event code="0xec" name="DCACHE_SELF_HIT_VIPT" title="Cache"/>
  </core>
  <core id="ARMv8_Cortex_A75" name="Cortex-A75" cpuid="0x41d0a" extends="ARMv8_Cortex_A73" counters="6"
        events="0x1f-0x21 0x23-0x26 0x29-0x2b 0x2d 0x2f-0x30 0x34-0x38 0x46-0x48 0x60-0x61 0x6d 0x6f 0x81 0xa0 0xa2"
        without="0x62-0x65">
    <event code="0xe7" name="L1PLD_TLB_REFILL" title="TLB"/>
    <event code="0xe8" name="L2PLD_TLB" title="TLB"/>
    <event code="0xeb" name="L1PLD_TLB" title="TLB"/>
    <event code="0xec" name="PLDTLB_WALK" title="TLB"/>
  </core>
  <core id="ARMv8_Cortex_A76" name="Cortex-A76" cpuid="0x41d0b" extends="armv8" counters="6"
        events="0x00-0x05 0x08-0x0b 0x10-0x1e 0x20-0x26 0x29-0x2b 0x2d 0x2f 0x31 0x34-0x37 0x40-0x48 0x4c-0x53
                0x56-0x58 0x5c-0x61 0x66-0x6a 0x6c-0x7a 0x7c-0x7e 0x81-0x84 0x86-0x88 0x8a-0x91 0xa0"/>
  <core id="ARMv8_Cortex_A77" name="Cortex-A77" cpuid="0x41d0d" extends="ARMv8_Cortex_A76" counters="6"/>
  <core id="ARMv8_Cortex_A78" name="Cortex-A78" cpuid="0x41d41" extends="ARMv8_Cortex_A76"
        counters="6" spe="arm_cortex_a78_spe_pmu"
        events="0x39-0x3f 0x4004-0x4006 0x4009 0x400b"
        without="0x72"/>
  <core id="ARMv8_Cortex_A65AE" name="Cortex-A65AE" cpuid="0x41d43" extends="armv8" counters="6"
        events="0x00-0x0e 0x10-0x1e 0x20-0x26 0x29-0x2b 0x2d 0x2f 0x34-0x38 0x40-0x45 0x50-0x53 0x60-0x61 0x66-0x6a
                0x70-0x75 0x77-0x7a 0x7c 0x86-0x87 0xa0 0xa2">
    <event code="0xc0" name="STB_STALL" title="Stalls"/>
    <event code="0xc1" name="BIU_EXT_MEM_REQ" title="Memory"/>
    <event code="0xc2" name="BIU_EXT_MEM_REQ_NC" title="Memory"/>
    <event code="0xc3" name="L1D_PREF_LINE_FILL" title="Cache"/>
    <event code="0xc4" name="L2D_PREF_LINE_FILL" title="Cache"/>
    <event code="0xc5" name="L3_PREF_LINE_FILL"/>
    <event code="0xc6" name="L1D_WS_MODE_ENTER" title="Cache"/>
    <event code="0xc7" name="L1D_WS_MODE" title="Cache"/>
    <event code="0xc8" name="L2D_WS_MODE" title="Cache"/>
    <event code="0xc9" name="L3D_WS_MODE" title="Cache"/>
    <event code="0xca" name="TLB_L2TLB_LLWALK_ACCESS" title="TLB"/>
    <event code="0xcb" name="TLB_L2TLB_LLWALK_REFILL" title="TLB"/>
    <event code="0xcc" name="TLB_L2TLB_L2WALK_ACCESS" title="TLB"/>
    <event code="0xcd" name="TLB_L2TLB_L2WALK_REFILL" title="TLB"/>
    <event code="0xce" name="TLB_L2TLB_S2_ACCESS" title="TLB"/>
    <event code="0xcf" name="TLB_L2TLB_S2_REFILL" title="TLB"/>
    <event code="0xd0" name="IFU_IC_MISS_WAIT"/>
    <event code="0xd1" name="IFU_IUTLB_MISS_WAIT" title="TLB"/>
    <event code="0xd2" name="IFU_MICRO_COND_MISPRED"/>
    <event code="0xd3" name="IFU_MICRO_CADDR_MISPRED"/>
    <event code="0xd4" name="IFU_MICRO_HIT"/>
    <event code="0xd6" name="IFU_MICRO_NEG_HIT"/>
    <event code="0xd7" name="IFU_MICRO_CORRECTION"/>
    <event code="0xd8" name="IFU_MICRO_NO_INSTR1"/>
    <event code="0xd9" name="IFU_MICRO_NO_PRED"/>
    <event code="0xda" name="IFU_FLUSHED_TLB_MISS" title="TLB"/>
    <event code="0xdb" name="IFU_FLUSHED_EXCL_TLB_MISS" title="TLB"/>
    <event code="0xdc" name="IFU_ALL_THRDS_RDY"/>
    <event code="0xdd" name="IFU_WIN_ARB_OTHER_RDY"/>
    <event code="0xde" name="IFU_WIN_ARB_OTHER_ACT"/>
    <event code="0xdf" name="IFU_NOT_RDY_FOR_ARB"/>
    <event code="0xe0" name="IFU_GOTO_IDLE"/>
    <event code="0xe1" name="IFU_IC_LOOKUP_UNDER_MISS"/>
    <event code="0xe2" name="IFU_IC_MISS_UNDER_MISS"/>
    <event code="0xe3" name="IFU_INSTR_PUSHED"/>
    <event code="0xe4" name="IFU_IC_LF_SP"/>
    <event code="0xe8" name="DPU_BR_COND_RETIRED" title="Instructions"/>
    <event code="0xe9" name="DPU_BR_IND_MIS"/>
    <event code="0xea" name="DPU_BR_COND_MIS"/>
    <event code="0xeb" name="DPU_MEM_ERR_IFU" title="Memory"/>
    <event code="0xec" name="DPU_MEM_ERR_DCU" title="Memory"/>
    <event code="0xed" name="DPU_MEM_ERR_TLB" title="TLB"/>
    <event code="0xf0" name="L2_L1D_CACHE_WB_UNATT" title="Cache"/>
    <event code="0xf1" name="L2_L2D_CACHE_UNATT" title="Cache"/>
    <event code="0xf2" name="L2_L2D_CACHE_RD_UNATT" title="Cache"/>
    <event code="0xf3" name="L2_L3D_CACHE_UNATT" title="Cache"/>
    <event code="0xf4" name="L2_L3D_CACHE_RD_UNATT" title="Cache"/>
    <event code="0xf5" name="L2_L3D_CACHE_ALLOC_UNATT" title="Cache"/>
    <event code="0xf6" name="L2_L3D_CACHE_REFILL_UNATT" title="Cache"/>
    <event code="0xf7" name="L2D_CACHE_STASH_DROPPED" title="Cache"/>
  </core>
  <core id="ARMv8_Cortex_A65" name="Cortex-A65" cpuid="0x41d06" extends="ARMv8_Cortex_A65AE" counters="6"/>
  <core id="ARMv8_Cortex_A76AE" name="Cortex-A76AE" cpuid="0x41d0e" extends="ARMv8_Cortex_A76" counters="6"/>
  <core id="ARMv8_Cortex_A78AE" name="Cortex-A78AE" cpuid="0x41d42" extends="ARMv8_Cortex_A78"
        counters="6" spe="arm_cortex_a78_spe_pmu"/>
  <core id="ARMv8_Cortex_A78C" name="Cortex-A78C" cpuid="0x41d4b" extends="ARMv8_Cortex_A78"
        counters="6" spe="arm_cortex_a78_spe_pmu"/>
  <core id="ARMv8_Cortex_A510" name="Cortex-A510" cpuid="0x41d46" extends="ARMv8_Cortex_A55" counters="6"
        events="0x39-0x3f 0x4005-0x4006 0x4009 0x400b-0x4013 0x4018-0x401b 0x4020-0x4022 0x4024-0x4026 0x8002 0x8006
                0x8014 0x8018 0x801c 0x80e3 0x80e7 0x80eb 0x80ef"
        without="0x00 0x0f 0x29-0x2a 0xc0 0xc6 0xd2-0xd3">
    <event code="0xc8" name="LL_WS_MODE"/>
    <event code="0xd0" name="L2D_WALK_TLB" title="TLB"/>
    <event code="0xd1" name="L2D_WALK_TLB_REFILL" title="TLB"/>
    <event code="0xe5" name="STALL_BACKEND_ILOCK_ADDR" title="Stalls"/>
    <event code="0xe6" name="STALL_BACKEND_ILOCK_VPU" title="Stalls"/>
    <event code="0xed" name="STALL_BACKEND_VPU_HAZARD" title="Stalls"/>
    <event code="0xee" name="STALL_SLOT_BACKEND_ILOCK" title="Stalls"/>
  </core>
  <core id="ARMv9_Cortex_A520" name="Cortex-A520" cpuid="0x41d80" extends="ARMv8_Cortex_A510" counters="6"
        events="0x00 0x6e-0x6f 0x810c 0x8110-0x8111 0x8114-0x8117 0x811c-0x811d 0x8120-0x8121 0x8124 0x8128-0x8129
                0x8134-0x813c 0x8154-0x8156 0x8158-0x8159 0x815b-0x815c 0x8160-0x8162 0x8164-0x8165 0x8167-0x8168
                0x816b-0x816c"
        without="0xc1-0xc2 0xc9-0xcf 0xe1-0xe4 0xe7-0xec">
    <event code="0xd7" name="L1D_TLB_REFILL_ETS" title="TLB"/>
    <event code="0xda" name="L2D_CACHE_REFILL_HWPRF_SPATIAL" title="Cache"/>
    <event code="0xdb" name="L2D_CACHE_REFILL_HWPRF_OFFSET" title="Cache"/>
    <event code="0xdc" name="L2D_CACHE_REFILL_HWPRF_PATTERN" title="Cache"/>
    <event code="0xdd" name="L2D_CACHE_REFILL_HWPRF_TLBD" title="TLB"/>
    <event code="0xde" name="L3D_CACHE_HWPRF_STRIDE" title="Cache"/>
    <event code="0xdf" name="L3D_CACHE_HWPRF_OFFSET" title="Cache"/>
    <event code="0xed" name="STALL_BACKEND_BUSY_VPU_HAZARD" title="Stalls"/>
    <event code="0xf0" name="INST_SPEC_LDST_NUKE" title="Instructions"/>
    <event code="0x8125" name="BUS_REQ_RD_PERCYC" title="Bus"/>
    <event code="0x818d" name="BUS_REQ_RD" title="Bus"/>
    <event code="0x81bc" name="L1D_CACHE_REFILL_HWPRF" title="Cache"/>
    <event code="0x81bd" name="L2D_CACHE_REFILL_HWPRF" title="Cache"/>
    <event code="0x82fa" name="DTLB_WALK_HWPRF" title="TLB"/>
  </core>
  <core id="ARMv9_Cortex_A520AE" name="Cortex-A520AE" cpuid="0x41d88" extends="ARMv9_Cortex_A520" counters="6"/>
  <core id="ARMv8_Cortex_A710" name="Cortex-A710" cpuid="0x41d47" extends="ARMv8_Cortex_A78" counters="6"
        events="0x400c 0x4010-0x4013 0x4018-0x401b 0x4020-0x4022 0x4024-0x4026 0x8005-0x8006 0x8014 0x8018 0x801c
                0x8074-0x8077 0x8079 0x80bc-0x80bd 0x80c0-0x80c1 0x80e3 0x80e7 0x80eb 0x80ef"/>
  <core id="ARMv9_Cortex_A715" name="Cortex-A715" cpuid="0x41d4d" extends="ARMv8_Cortex_A710"
        counters="6" spe="arm_cortex_a715_spe_pmu"
        events="0x0c-0x0e 0x4000-0x4003 0x400d-0x400f 0x8108 0x810c 0x811d 0x8128-0x8129 0x8136-0x8137 0x8162"
        without="0x1a 0x42-0x43 0x46-0x47 0x4c-0x4f 0x5c-0x5f 0x68-0x6a 0x6c-0x6d 0x78-0x7a"/>
  <core id="ARMv9_Cortex_A720" name="Cortex-A720" cpuid="0x41d81" extends="ARMv9_Cortex_A715"
        counters="6" spe="arm_cortex_a720_spe_pmu"
        events="0x8110-0x8117 0x811c 0x8120-0x8121 0x8124 0x812a-0x812f 0x8134-0x8135 0x8138-0x813b 0x8140 0x8148
                0x8158-0x8159 0x815b-0x815c 0x8160 0x8164-0x8165 0x8167-0x8168 0x816a-0x816b 0x816d">
    <event code="0x8171" name="CAS_NEAR_PASS"/>
    <event code="0x8172" name="CAS_NEAR_SPEC" title="Instructions"/>
    <event code="0x8173" name="CAS_FAR_SPEC" title="Instructions"/>
    <event code="0x8284" name="L1D_CACHE_PRF" title="Cache"/>
    <event code="0x8285" name="L2D_CACHE_PRF" title="Cache"/>
    <event code="0x828c" name="L1D_CACHE_REFILL_PRF" title="Cache"/>
    <event code="0x828d" name="L2D_CACHE_REFILL_PRF" title="Cache"/>
  </core>
  <core id="ARMv9_Cortex_A720AE" name="Cortex-A720AE" cpuid="0x41d89" extends="ARMv9_Cortex_A720"
        counters="6" spe="arm_cortex_a720_spe_pmu"/>
  <core id="ARMv9_Cortex_A725" name="Cortex-A725" cpuid="0x41d87" extends="armv8_common"
        counters="6" slots="5" spe="arm_cortex_a725_spe_pmu"
        events="0x3a-0x3b 0x3d-0x3f 0x8162">
    <define name="FRONTEND_RECOVERY" formula="STALL_FRONTEND_FLUSH"/>
  </core>
</tables>
