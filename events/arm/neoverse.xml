<?xml version="1.0" encoding="UTF-8"?>
<!-- Neoverse cores. -->
<tables>
  <core id="ARMv8_Neoverse_E1" name="Neoverse-E1" cpuid="0x41d4a" extends="ARMv8_Cortex_A65AE" counters="6"/>
  <core id="ARMv8_Neoverse_N1" name="Neoverse-N1" cpuid="0x41d0c" extends="ARMv8_Cortex_A76"
        counters="6" spe="arm_neoverse_n1_spe_pmu"
        events="0x4000-0x4003"
        without="0x72"/>
  <core id="ARMv8_Neoverse_N2" name="Neoverse-N2" cpuid="0x41d49 0x6dd49" extends="ARMv9_Cortex_X3"
        counters="6" slots="5" spe="arm_neoverse_n2_spe_pmu">
    <define name="FRONTEND_RECOVERY" formula="BR_MIS_PRED"/>
    <define name="BACKEND_RECOVERY" formula="3 * BR_MIS_PRED"/>
    <!-- An erratum: one slot too many is counted as stalled in every cycle. -->
    <define name="FALSE_STALLS" formula="CPU_CYCLES" until="r0p2"/>
  </core>
  <core id="ARMv9_Neoverse_N3" name="Neoverse-N3" cpuid="0x41d8e" extends="ARMv9_Cortex_A720"
        counters="6" slots="5" spe="arm_neoverse_n3_spe_pmu"
        events="0x27-0x28 0x32-0x33 0x400a 0x8149 0x8152 0x8154"
        without="0x8284 0x828c">
    <event code="0x81bc" name="L1D_CACHE_REFILL_HWPRF" title="Cache"/>
    <event code="0x829a" name="LL_CACHE_REFILL" title="Cache"/>
    <define name="FRONTEND_RECOVERY" formula="STALL_FRONTEND_FLUSH"/>
  </core>
  <core id="ARMv8_Neoverse_V1" name="Neoverse-V1" cpuid="0x41d40" extends="ARMv8_Cortex_X1"
        counters="6" slots="8" spe="arm_neoverse_v1_spe_pmu"
        events="0x8005-0x8006 0x8074-0x8077 0x80bc-0x80bd 0x80c0-0x80c1">
    <define name="FRONTEND_RECOVERY" formula="4 * BR_MIS_PRED"/>
  </core>
  <core id="ARMv9_Neoverse_V2" name="Neoverse-V2" cpuid="0x41d4f" extends="ARMv9_Cortex_X3"
        counters="6" slots="8" spe="arm_neoverse_v2_spe_pmu">
    <define name="FRONTEND_RECOVERY" formula="BR_MIS_PRED"/>
    <define name="BACKEND_RECOVERY" formula="3 * BR_MIS_PRED"/>
  </core>
  <core id="ARMv9_Neoverse_V3" name="Neoverse-V3" cpuid="0x41d84" extends="ARMv9_Cortex_X4"
        counters="6" slots="10" spe="arm_neoverse_v3_spe_pmu"
        events="0x0c 0x42-0x43 0x8108 0x8166 0x816c"
        without="0x20 0x29-0x2b 0xa0 0x400b-0x4013 0x4018-0x401b 0x8150-0x8153">
    <event code="0x7f" name="CSDB_SPEC" title="Instructions"/>
    <define name="FRONTEND_RECOVERY" formula="STALL_FRONTEND_FLUSH"/>
  </core>
  <core id="ARMv9_Neoverse_V3AE" name="Neoverse-V3AE" cpuid="0x41d83" extends="ARMv9_Neoverse_V3"
        counters="6" slots="10" spe="arm_neoverse_v3_spe_pmu"/>
</tables>
