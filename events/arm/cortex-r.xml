<?xml version="1.0" encoding="UTF-8"?>
<!-- Cortex-R cores. -->
<tables>
  <core id="ARMv7R_Cortex_R4" name="Cortex-R4" cpuid="0x41c14" extends="armv7" counters="3"
        events="0x00-0x01 0x03-0x04 0x06-0x10 0x12"
        unnamed="0x40-0x5e 0x60-0x62 0x64-0x6d"/>
  <core id="ARMv7R_Cortex_R5" name="Cortex-R5" cpuid="0x41c15" extends="ARMv7R_Cortex_R4" counters="3"
        unnamed="0x6e-0x73"/>
  <core id="ARMv7R_Cortex_R7" name="Cortex-R7" cpuid="0x41c17" extends="armv7" counters="8"
        events="0x00-0x01 0x03-0x04 0x06-0x10 0x12 0x14 0x50-0x51 0x61-0x66 0x68-0x6a 0x6c 0x81-0x82"
        unnamed="0x6b 0x80 0x90-0x99"/>
  <core id="ARMv7R_Cortex_R8" name="Cortex-R8" cpuid="0x41c18" extends="ARMv7R_Cortex_R7" counters="8"
        events="0x40-0x41 0x60 0x67 0x6d-0x6e"
        unnamed="0x9a"/>
  <core id="ARMv8R_Cortex_R52" name="Cortex-R52" cpuid="0x41d13" extends="armv8" counters="4"
        events="0x00-0x01 0x03-0x04 0x06-0x14 0x19-0x1b 0x1d-0x1e 0x21-0x24 0x60-0x61 0x82 0x86-0x87 0x8a 0x8e-0x8f">
    <event code="0xc0" name="KITE_AXI_READ"/>
    <event code="0xc1" name="KITE_AXI_WRITE"/>
    <event code="0xc2" name="KITE_FLASH_READ"/>
    <event code="0xc3" name="KITE_LLPP_READ"/>
    <event code="0xc4" name="KITE_LLPP_WRITE"/>
    <event code="0xc5" name="KITE_NC_AXI_READ"/>
    <event code="0xc6" name="KITE_NC_AXI_WRITE"/>
    <event code="0xc7" name="KITE_NC_FLASH_READ"/>
    <event code="0xc8" name="KITE_REFILL_PF_AXI"/>
    <event code="0xc9" name="KITE_REFILL_LS_AXI"/>
    <event code="0xca" name="KITE_REFILL_LS_FLASH"/>
    <event code="0xcb" name="KITE_DC_ACCESS_AXI" title="Memory"/>
    <event code="0xcc" name="KITE_DC_ACCESS_FLASH" title="Memory"/>
    <event code="0xcd" name="KITE_IC_ACCESS_AXI" title="Memory"/>
    <event code="0xce" name="KITE_IC_ACCESS_FLASH" title="Memory"/>
    <event code="0xcf" name="KITE_NC_LS_HINTED_AXI"/>
    <event code="0xd0" name="KITE_NC_LS_HINTED_FLASH_READ"/>
    <event code="0xd1" name="KITE_REFILL_IC_AXI"/>
    <event code="0xd2" name="KITE_REFILL_IC_FLASH"/>
    <event code="0xd3" name="KITE_NC_LS_AXI_READ"/>
    <event code="0xd4" name="KITE_NC_LS_FLASH_READ"/>
    <event code="0xd5" name="KITE_COND_BR_RETIRED" title="Instructions"/>
    <event code="0xd6" name="KITE_MIS_PRED_COND_BR"/>
    <event code="0xd7" name="KITE_BTAC_BR_RETIRED" title="Instructions"/>
    <event code="0xd8" name="KITE_MIS_PRED_BTAC_BR"/>
    <event code="0xd9" name="KITE_VSCTLR_CHANGED"/>
    <event code="0xda" name="KITE_DSB_ALL_RETIRED" title="Instructions"/>
    <event code="0xdb" name="KITE_SIMULT_ACCESS_AXI" title="Memory"/>
    <event code="0xdc" name="KITE_SIMULT_ACCESS_FLASH" title="Memory"/>
    <event code="0xdd" name="KITE_EL2_ENTERED"/>
    <event code="0xde" name="KITE_CRS_BR_RETIRED" title="Instructions"/>
    <event code="0xdf" name="KITE_MIS_PRED_CRS_BR"/>
    <event code="0xf0" name="KITE_COR_ERR_MEM"/>
    <event code="0xf1" name="KITE_FAT_ERR_MEM"/>
    <event code="0xf2" name="KITE_BUS_COR_DATA"/>
    <event code="0xf3" name="KITE_BUS_FAT_OTHER"/>
    <event code="0xf4" name="KITE_BUS_PROTOCOL_ANY"/>
    <event code="0x100" name="KITE_IQ_EMPTY_NO_MISS"/>
    <event code="0x101" name="KITE_IQ_EMPTY_AXI_MISS"/>
    <event code="0x102" name="KITE_IQ_EMPTY_FLASH_MISS"/>
    <event code="0x103" name="KITE_INTERLOCK_OTHER"/>
    <event code="0x104" name="KITE_INTERLOCK_AGU"/>
    <event code="0x105" name="KITE_INTERLOCK_FPASIMD" title="Vectors"/>
    <event code="0x106" name="KITE_LOAD_STALL_AXI" title="Stalls"/>
    <event code="0x107" name="KITE_LOAD_STALL_FLASH" title="Stalls"/>
    <event code="0x108" name="KITE_WR_STALL_STORE" title="Stalls"/>
    <event code="0x109" name="KITE_WR_STALL_AXI_STB_FULL" title="Stalls"/>
    <event code="0x10a" name="KITE_WR_STALL_TCM_STB_FULL" title="Stalls"/>
    <event code="0x10b" name="KITE_WR_STALL_LLPP_STB_FULL" title="Stalls"/>
    <event code="0x10c" name="KITE_BARRIER_STALL_BARRIER" title="Stalls"/>
    <event code="0x10d" name="KITE_BARRIER_STORE_AXIWRITE"/>
    <event code="0x200" name="KITE_IC_WT_HIT"/>
    <event code="0x201" name="KITE_DC_WT_HIT"/>
    <event code="0x202" name="KITE_I_UMPU_HIT"/>
    <event code="0x203" name="KITE_D_UMPU_HIT"/>
    <event code="0x204" name="KITE_IC_CACHE_HIT" title="Cache"/>
    <event code="0x205" name="KITE_IC_LFB_HIT"/>
    <event code="0x206" name="KITE_IC_BIU_HIT"/>
    <event code="0x207" name="KITE_IC_HINT_REQ"/>
  </core>
  <core id="ARMv8R_Cortex_R52X" name="Cortex-R52+" cpuid="0x41d16" extends="armv8_common" counters="4"/>
  <core id="ARMv8R_Cortex_R82" name="Cortex-R82" cpuid="0x41d15" extends="ARMv8_Cortex_A55" counters="6"
        events="0x1f 0x39-0x3f 0x82 0x8a 0x8e-0x8f 0x4006 0x4020-0x4022"
        without="0x16-0x18 0x29-0x2b 0x34-0x35 0x51-0x53 0x77 0xa0 0xa2 0xc0 0xc6-0xc7 0xd4-0xd6 0xe3">
    <event code="0xed" name="STALL_BACKEND_LD_RAW" title="Stalls"/>
    <event code="0x300" name="BR_NANO_IMM_ACCESS" title="Branches"/>
    <event code="0x301" name="BR_NANO_IMM_HIT" title="Branches"/>
    <event code="0x302" name="BR_NANO_IMM_MIS_PRED" title="Branches"/>
    <event code="0x304" name="BR_NANO_COND_ACCESS" title="Branches"/>
    <event code="0x305" name="BR_NANO_COND_HIT" title="Branches"/>
    <event code="0x306" name="BR_NANO_COND_MIS_PRED" title="Branches"/>
    <event code="0x307" name="BR_NANO_INDIRECT_ACCESS" title="Branches"/>
    <event code="0x308" name="BR_NANO_INDIRECT_HIT" title="Branches"/>
    <event code="0x309" name="BR_NANO_INDIRECT_MIS_PRED" title="Branches"/>
    <event code="0x30a" name="BR_NANO_RETURN_ACCESS" title="Branches"/>
    <event code="0x30b" name="BR_NANO_RETURN_HIT" title="Branches"/>
    <event code="0x30c" name="BR_NANO_RETURN_MIS_PRED" title="Branches"/>
    <event code="0x30d" name="MM_L1I_PREFETCH_ACCESS" title="Memory"/>
    <event code="0x30e" name="MM_L1I_PREFETCH_REFILL"/>
    <event code="0x30f" name="LLRAM_L1I_PREFETCH_ACCESS" title="Memory"/>
    <event code="0x310" name="LLRAM_L1I_PREFETCH_REFILL"/>
    <event code="0x320" name="SYS_CACHE_RD" title="Cache"/>
    <event code="0x321" name="SYS_CACHE_MISS_RD" title="Cache"/>
    <event code="0x322" name="LLPP_ACCESS_RD" title="Memory"/>
    <event code="0x323" name="LLPP_ACCESS_WR" title="Memory"/>
    <event code="0x324" name="LLPP_ACCESS" title="Memory"/>
    <event code="0x325" name="MM_ACCESS_RD" title="Memory"/>
    <event code="0x326" name="MM_ACCESS_WR" title="Memory"/>
    <event code="0x327" name="MM_ACCESS" title="Memory"/>
    <event code="0x328" name="LLRAM_ACCESS_RD" title="Memory"/>
    <event code="0x329" name="LLRAM_ACCESS_WR" title="Memory"/>
    <event code="0x32a" name="LLRAM_ACCESS" title="Memory"/>
    <event code="0x32b" name="SPP_ACCESS_RD" title="Memory"/>
    <event code="0x32c" name="SPP_ACCESS_WR" title="Memory"/>
    <event code="0x32d" name="SPP_ACCESS" title="Memory"/>
    <event code="0x32e" name="LLPP_CYCLES" title="Cycles"/>
    <event code="0x32f" name="LLPP_ACTIVE"/>
    <event code="0x330" name="TCMS_ACCESS_RD" title="Memory"/>
    <event code="0x331" name="TCMS_ACCESS_WR" title="Memory"/>
    <event code="0x332" name="TCMS_ACCESS" title="Memory"/>
    <event code="0x333" name="TCMS_CONTENTION"/>
    <event code="0x334" name="MM_SNP_ACCESS" title="Memory"/>
    <event code="0x335" name="LLRAM_SNP_ACCESS" title="Memory"/>
    <event code="0x336" name="SNP_ACCESS" title="Memory"/>
    <event code="0x337" name="MM_SNP_ACCESS_EVICT" title="Memory"/>
    <event code="0x338" name="LLRAM_SILENT_EVICT"/>
    <event code="0x339" name="TCMS_SERIALISATION_CONTENTION"/>
    <event code="0x350" name="MM_L1I_CACHE_REFILL" title="Cache"/>
    <event code="0x351" name="MM_L1I_CACHE" title="Cache"/>
    <event code="0x352" name="MM_L1D_CACHE_REFILL_RD" title="Cache"/>
    <event code="0x353" name="MM_L1D_CACHE_REFILL_WR" title="Cache"/>
    <event code="0x354" name="MM_L1D_CACHE_REFILL" title="Cache"/>
    <event code="0x355" name="MM_L1D_CACHE_RD" title="Cache"/>
    <event code="0x356" name="MM_L1D_CACHE_WR" title="Cache"/>
    <event code="0x357" name="MM_L1D_CACHE" title="Cache"/>
    <event code="0x358" name="LLRAM_L1I_CACHE_REFILL" title="Cache"/>
    <event code="0x359" name="LLRAM_L1I_CACHE" title="Cache"/>
    <event code="0x360" name="LLRAM_L1D_CACHE_REFILL_RD" title="Cache"/>
    <event code="0x361" name="LLRAM_L1D_CACHE_REFILL_WR" title="Cache"/>
    <event code="0x362" name="LLRAM_L1D_CACHE_REFILL" title="Cache"/>
    <event code="0x363" name="LLRAM_L1D_CACHE_RD" title="Cache"/>
    <event code="0x364" name="LLRAM_L1D_CACHE_WR" title="Cache"/>
    <event code="0x365" name="LLRAM_L1D_CACHE" title="Cache"/>
    <event code="0x366" name="LLRAM_L1D_CACHE_REFILL_MERGED" title="Cache"/>
    <event code="0x367" name="LLRAM_L1D_CACHE_REFILL_FAIL" title="Cache"/>
    <event code="0x368" name="LLRAM_L1D_CACHE_REFILL_MM_EVICT" title="Cache"/>
    <event code="0x369" name="MM_L1D_CACHE_REFILL_MERGED" title="Cache"/>
    <event code="0x370" name="TCM_ACCESS_D_RD" title="Memory"/>
    <event code="0x371" name="TCM_ACCESS_D_WR" title="Memory"/>
    <event code="0x372" name="TCM_ACCESS_I" title="Memory"/>
    <event code="0x373" name="ROUTER_STALL" title="Stalls"/>
    <event code="0x374" name="MM_STB_FULL"/>
    <event code="0x375" name="LLRAM_STB_FULL"/>
    <event code="0x376" name="LLPP_STB_FULL"/>
    <event code="0x377" name="TCMS_STB_FULL"/>
    <event code="0x378" name="BARRIER_STB_FULL"/>
    <event code="0x379" name="L1I_WT_HIT"/>
    <event code="0x37a" name="L1D_WT_HIT_RD" title="Cache"/>
    <event code="0x37b" name="L1D_WT_HIT_WR" title="Cache"/>
    <event code="0x390" name="VSCTLR_WR_RETIRED" title="Instructions"/>
    <event code="0x391" name="DFB_RETIRED" title="Instructions"/>
    <event code="0x392" name="EL2_ENTERED"/>
    <event code="0x393" name="LLRAM_TIMEOUT_I"/>
    <event code="0x394" name="MM_TIMEOUT_I"/>
    <event code="0x395" name="LLRAM_TIMEOUT_D"/>
    <event code="0x396" name="MM_TIMEOUT_D"/>
    <event code="0x397" name="LLPP_TIMEOUT_D"/>
    <event code="0x398" name="SPP_TIMEOUT_D"/>
    <event code="0x399" name="L1D_TLB_REFILL_PREFETCHER" title="TLB"/>
    <event code="0x39a" name="L1D_TLB_PREFETCHER" title="TLB"/>
    <event code="0x520" name="L1I_LFD_FULL"/>
    <event code="0x521" name="GR_EVICT"/>
    <event code="0x522" name="L1I_TLB_REFILL_EVICT" title="TLB"/>
    <event code="0x523" name="BR_COND_QUEUE_FULL" title="Branches"/>
    <event code="0x524" name="BR_INDIRECT_QUEUE_FULL" title="Branches"/>
    <event code="0x525" name="BR_RETURN_OVERFLOW" title="Branches"/>
    <event code="0x526" name="L1D_TLB_REFILL_EVICT" title="TLB"/>
    <event code="0x527" name="L1D_TLB_REFILL_EVICT_PREFETCHER" title="TLB"/>
    <event code="0x528" name="L1D_LFD_FULL" title="Cache"/>
    <event code="0x529" name="L1D_RBUF_FULL" title="Cache"/>
    <event code="0x52a" name="L1D_PREFETCH_FULL" title="Cache"/>
    <event code="0x52b" name="L1D_LF_SET_FULL" title="Cache"/>
    <event code="0x52c" name="L1D_CACHE_RD_SKID" title="Cache"/>
  </core>
  <core id="ARMv8R_Cortex_R82AE" name="Cortex-R82AE" cpuid="0x41d14" extends="ARMv8R_Cortex_R82" counters="6"/>
</tables>
