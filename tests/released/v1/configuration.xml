<?xml version="1.0" encoding="UTF-8"?>
<configurations revision="3">
  <configuration counter="Linux_meminfo_memfree"/>
  <configuration counter="PERF_COUNT_SW_PAGE_FAULTS"/>
</configurations>
