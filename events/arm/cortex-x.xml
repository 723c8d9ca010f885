<?xml version="1.0" encoding="UTF-8"?>
<!-- Cortex-X cores. -->
<tables>
  <core id="ARMv8_Cortex_X1" name="Cortex-X1" cpuid="0x41d44" extends="ARMv8_Cortex_A78"
        counters="6" spe="arm_cortex_x1_spe_pmu"
        events="0x4000-0x4003"/>
  <core id="ARMv8_Cortex_X1C" name="Cortex-X1C" cpuid="0x41d4c" extends="ARMv8_Cortex_X1"
        counters="6" spe="arm_cortex_x1_spe_pmu"
        without="0x4000-0x4003"/>
  <core id="ARMv8_Cortex_X2" name="Cortex-X2" cpuid="0x41d48" extends="ARMv8_Cortex_A710" counters="6"/>
  <core id="ARMv9_Cortex_X3" name="Cortex-X3" cpuid="0x41d4e" extends="ARMv8_Cortex_A710"
        counters="6" spe="arm_cortex_x3_spe_pmu"
        events="0x4000-0x4003"/>
  <core id="ARMv9_Cortex_X4" name="Cortex-X4" cpuid="0x41d82" extends="ARMv9_Cortex_X3"
        counters="6" spe="arm_cortex_x4_spe_pmu"
        events="0x0d-0x0e 0x72 0x400d-0x400f 0x8004 0x8040 0x8087 0x810c 0x8110-0x811d 0x8120-0x8121 0x8124
                0x8128-0x8148 0x814a 0x814c 0x814e 0x8150-0x8155 0x8158-0x8159 0x815b-0x815c 0x8160-0x8162
                0x8164-0x8165 0x8167-0x8168 0x816a-0x816b 0x816d"
        without="0x42-0x43">
    <event code="0x81c0" name="L1I_CACHE_HIT_RD" title="Cache"/>
    <event code="0x81d0" name="L1I_CACHE_HIT_RD_FPRFM" title="Cache"/>
    <event code="0x81e0" name="L1I_CACHE_HIT_RD_FHWPRF" title="Cache"/>
    <event code="0x8200" name="L1I_CACHE_HIT" title="Cache"/>
    <event code="0x8208" name="L1I_CACHE_HIT_PRFM" title="Cache"/>
    <event code="0x8240" name="L1I_LFB_HIT_RD"/>
    <event code="0x8250" name="L1I_LFB_HIT_RD_FPRFM"/>
    <event code="0x8260" name="L1I_LFB_HIT_RD_FHWPRF"/>
  </core>
  <core id="ARMv9_Cortex_X925" name="Cortex-X925" cpuid="0x41d85" extends="armv8_common"
        counters="6" slots="10" spe="arm_cortex_x925_spe_pmu"
        events="0x3a-0x3b 0x3d-0x3f 0x8162">
    <define name="FRONTEND_RECOVERY" formula="STALL_FRONTEND_FLUSH"/>
  </core>
</tables>
