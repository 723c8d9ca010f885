<?xml version="1.0" encoding="UTF-8"?>
<captured version="1" backtrace_processing="perf" type="Perf" protocol="950" product="972" product_tag="gharial 0.1.0" created="1798682088">
  <target sample_rate="2000" sample_rate_gpu="2000" name="unknown" cores="2" gpu_cores="0" gatord_src_md5sum="00000000000000000000000000000000" gatord_build_id="gharial-0.1.0" cpuid="0xfffff" local_capture="yes" off_cpu_profiling="yes" os="linux" />
  <counters>
    <counter key="0x4" type="Linux_meminfo_memfree" />
  </counters>
</captured>
