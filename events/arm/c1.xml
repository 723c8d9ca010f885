<?xml version="1.0" encoding="UTF-8"?>
<!-- C1 cores. -->
<tables>
  <core id="armv9_c1_nano" name="C1-Nano" cpuid="0x41d8a" extends="armv8_common" counters="20"/>
  <core id="armv9_c1_pro" name="C1-Pro" cpuid="0x41d8b" extends="armv8_common"
        counters="31" spe="arm_c1_pro_spe_pmu"/>
  <core id="armv9_c1_premium" name="C1-Premium" cpuid="0x41d90" extends="armv8_common"
        counters="31" spe="arm_c1_premium_spe_pmu"/>
  <core id="armv9_c1_ultra" name="C1-Ultra" cpuid="0x41d8c" extends="armv8_common"
        counters="31" spe="arm_c1_ultra_spe_pmu"/>
</tables>
