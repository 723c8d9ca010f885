<?xml version="1.0" encoding="UTF-8"?>
<captured version="1" backtrace_processing="perf" type="Perf" protocol="950" product="972" product_tag="gharial 0.1.0" created="1798682087">
  <target sample_rate="101" sample_rate_gpu="101" name="unknown" cores="2" gpu_cores="0" gatord_src_md5sum="00000000000000000000000000000000" gatord_build_id="gharial-0.1.0" cpuid="0xfffff" local_capture="yes" os="linux" />
  <counters>
    <counter key="0x4" type="PERF_COUNT_SW_PAGE_FAULTS" event="0x2" />
    <counter key="0x6" type="Linux_load_threads" />
    <counter key="0x8" type="filesystem_pid_max" />
    <counter key="0xa" type="filesystem_forks" />
    <counter key="0xc" type="pid_headroom" />
  </counters>
</captured>
