<?xml version="1.0" encoding="UTF-8"?>
<!-- Cores of other designers, and Arm designs under their ids. -->
<tables>
  <core id="ARMv8M_STAR" name="STAR" cpuid="0x63132"/>
  <core id="ARMv8M_STAR_2" name="STAR 2" cpuid="0x63d24"/>
  <core id="ARMv7_Scorpion" name="Scorpion" cpuid="0x5100f" extends="armv7_common" counters="4"/>
  <core id="ARMv7_Scorpion_MP" name="ScorpionMP" cpuid="0x5102d" extends="armv7_common" counters="4"/>
  <core id="ARMv7_Krait" name="Krait" cpuid="0x51049 0x5104d 0x5106f" extends="armv7_common" counters="4"/>
  <core id="ARMv8_Kryo_Silver" name="Kryo Silver" cpuid="0x51201 0x51211" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Kryo_Gold" name="Kryo Gold" cpuid="0x51205" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Kryo_2x0_Silver" name="Kryo 250/260/280 Silver" cpuid="0x51801" extends="ARMv8_Cortex_A53"
        counters="6"/>
  <core id="ARMv8_Kryo_3x0_Silver" name="Kryo 360/385 Silver" cpuid="0x51803" extends="ARMv8_Cortex_A55"
        counters="6"/>
  <core id="ARMv8_Kryo_4x0_Silver" name="Kryo 460/485/495/585 Silver" cpuid="0x51805" extends="ARMv8_Cortex_A55"
        counters="6"/>
  <core id="ARMv8_Kryo_2x0_Gold" name="Kryo 260/280 Gold" cpuid="0x51800" extends="ARMv8_Cortex_A73" counters="6"/>
  <core id="ARMv8_Kryo_3x0_Gold" name="Kryo 360/385 Gold" cpuid="0x51802" extends="ARMv8_Cortex_A75" counters="6"/>
  <core id="ARMv8_Kryo_4x0_Gold" name="Kryo 460/485/495 Gold" cpuid="0x51804" extends="ARMv8_Cortex_A76"
        counters="6"/>
  <core id="ARMv8_Exynos_M1" name="Exynos-M1/M2" cpuid="0x53001" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Exynos_M3" name="Exynos-M3" cpuid="0x53002" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Exynos_M4" name="Exynos-M4" cpuid="0x53003" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Exynos_M5" name="Exynos-M5" cpuid="0x53004" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Cavium_Thunder" name="ThunderX" cpuid="0x430a0 0x430a1 0x430a2 0x430a3" extends="armv8_common"
        counters="6"/>
  <core id="ARMv8_Ampere_eMAG" name="eMAG" cpuid="0x50000" extends="armv8_common" counters="6"/>
  <core id="ARMv8_NVIDIA_Denver" name="Nvidia-Denver" cpuid="0x4e000" extends="armv8_common" counters="6"/>
  <core id="ARMv8_Kirin_980" name="Kirin 980" cpuid="0x48d40" extends="ARMv8_Cortex_A76" counters="6"/>
  <core id="ARMv8_TaiShan_v110" name="TaiShan-v110" cpuid="0x48d01" extends="armv8_common" counters="12"/>
  <core id="ARMv8_Rainier" name="Rainier" cpuid="0x3f412" extends="ARMv8_Cortex_A76" counters="6">
    <event code="0x200" name="BR_MIS_PRED_RS" title="Branches"/>
    <event code="0x201" name="BR_MIS_PRED_C64" title="Branches"/>
    <event code="0x202" name="BR_MIS_PRED_SYS" title="Branches"/>
    <event code="0x203" name="PCCRF_FULL"/>
    <event code="0x204" name="EXECUTIVE_ENTRY"/>
    <event code="0x205" name="EXECUTIVE_EXIT"/>
    <event code="0x206" name="INST_SPEC_A64" title="Instructions"/>
    <event code="0x207" name="INST_SPEC_C64" title="Instructions"/>
    <event code="0x208" name="CID_EL0_WRITE_RETIRED" title="Instructions"/>
    <event code="0x209" name="DDC_WRITE_RETIRED" title="Instructions"/>
    <event code="0x20a" name="DDC_READ_SPEC" title="Instructions"/>
    <event code="0x20b" name="INST_SPEC_CVTD" title="Instructions"/>
    <event code="0x20e" name="INST_SPEC_SCBNDS_NONEXACT" title="Instructions"/>
    <event code="0x20f" name="CDBM_SET_SC"/>
    <event code="0x210" name="CAP_LD_SPEC" title="Instructions"/>
    <event code="0x211" name="CAP_ST_SPEC" title="Instructions"/>
    <event code="0x212" name="CAP_ALT_LD_SPEC" title="Instructions"/>
    <event code="0x213" name="CAP_ALT_ST_SPEC" title="Instructions"/>
    <event code="0x214" name="ALT_LD_SPEC" title="Instructions"/>
    <event code="0x215" name="ALT_ST_SPEC" title="Instructions"/>
    <event code="0x216" name="LDCT_SPEC" title="Instructions"/>
    <event code="0x217" name="LDCT_NO_CAP_SPEC" title="Instructions"/>
    <event code="0x218" name="DC_ZVA_RET"/>
    <event code="0x21a" name="LDCT_REFILL"/>
    <event code="0x21b" name="STCT_REFILL"/>
    <event code="0x21c" name="L1D_CACHE_RD_CTAG" title="Cache"/>
    <event code="0x21d" name="L1D_CACHE_WR_CTAG" title="Cache"/>
    <event code="0x21e" name="L1D_CACHE_WB_CTAG" title="Cache"/>
    <event code="0x21f" name="L1D_CACHE_REFILL_RD_CTAG" title="Cache"/>
    <event code="0x220" name="L1D_CACHE_REFILL_WR_CTAG" title="Cache"/>
    <event code="0x221" name="L1D_CACHE_REFILL_INNER_CTAG" title="Cache"/>
    <event code="0x222" name="L1D_CACHE_REFILL_OUTER_CTAG" title="Cache"/>
    <event code="0x223" name="L1D_CACHE_WB_VICTIM_CTAG" title="Cache"/>
    <event code="0x224" name="L1D_CACHE_WB_CLEAN_CTAG" title="Cache"/>
    <event code="0x226" name="L2D_CACHE_RD_CTAG" title="Cache"/>
    <event code="0x227" name="L2D_CACHE_WR_CTAG" title="Cache"/>
    <event code="0x228" name="L2D_CACHE_REFILL_RD_CTAG" title="Cache"/>
    <event code="0x22a" name="L2D_CACHE_WB_VICTIM_CTAG" title="Cache"/>
    <event code="0x22b" name="L2D_CACHE_WB_CLEAN_CTAG" title="Cache"/>
    <event code="0x22c" name="L2D_CACHE_INVAL_CTAG" title="Cache"/>
    <event code="0x22d" name="BUS_ACCESS_RD_CTAG" title="Bus"/>
    <event code="0x22e" name="BUS_ACCESS_WR_CTAG" title="Bus"/>
    <event code="0x22f" name="CNT_ST_ZERO_BYTE"/>
    <event code="0x230" name="CNT_ST_ZERO_16_BYTES"/>
    <event code="0x233" name="MEM_ACCESS_RD_CTAG" title="Memory"/>
    <event code="0x234" name="MEM_ACCESS_WR_CTAG" title="Memory"/>
    <event code="0x235" name="CAP_MEM_ACCESS_RD" title="Memory"/>
    <event code="0x236" name="CAP_MEM_ACCESS_WR" title="Memory"/>
    <event code="0x237" name="INST_SPEC_RESTRICTED" title="Instructions"/>
    <event code="0x238" name="LD_CAP_PERM_CLR_CTAG"/>
  </core>
</tables>
