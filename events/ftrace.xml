<?xml version="1.0" encoding="UTF-8"?>
<!-- The ftrace provider's counters, under gatord's names. A regex is for captures that hold the kernel's text. -->
<events>
  <category name="Ftrace">
    <event counter="ftrace_kmem_kmalloc" title="Kmem" name="kmalloc" class="incident" units="B"
           tracepoint="kmem/kmalloc" arg="bytes_alloc" regex="^kmalloc: .*bytes_alloc=([0-9]+)"
           description="Memory that the kernel took with kmalloc"/>
    <event counter="ftrace_ext4_ext4_da_write" title="Ext4" name="ext4_da_write" class="incident" units="B"
           tracepoint="ext4/ext4_da_write_end" arg="len" regex="^ext4_da_write_end: .*len ([0-9]+)"
           description="Buffered writes to ext4"/>
    <event counter="ftrace_f2fs_f2fs_write" title="F2FS" name="f2fs_write" class="incident" units="B"
           tracepoint="f2fs/f2fs_write_end" arg="len" regex="^f2fs_write_end: .*len [= ]*([0-9]+)"
           description="Buffered writes to F2FS"/>
    <event counter="ftrace_power_clock_set_rate" title="Power" name="clock_set_rate" class="absolute" units="Hz"
           tracepoint="power/clock_set_rate" arg="state" regex="^clock_set_rate: .*state=([0-9]+)"
           description="The rate that a clock was last given"/>
    <event counter="ftrace_block_block_rq_complete" title="Block" name="block_rq_complete" class="incident"
           tracepoint="block/block_rq_complete" regex="^block_rq_complete:"
           description="Requests that block devices finished"/>
    <event counter="ftrace_block_block_rq_issue" title="Block" name="block_rq_issue" class="incident"
           tracepoint="block/block_rq_issue" regex="^block_rq_issue:"
           description="Requests that block devices were sent"/>
    <event counter="ftrace_power_cpu_idle" title="Power" name="cpu_idle" class="incident"
           tracepoint="power/cpu_idle" regex="^cpu_idle:"
           description="Times that a CPU went idle or woke"/>
    <event counter="ftrace_power_cpu_frequency" title="Clock" name="Frequency" class="absolute" units="Hz"
           multiplier="1000" per_cpu="yes" proc="no" series_composition="overlay" average_cores="yes"
           tracepoint="power/cpu_frequency" arg="state" regex="^cpu_frequency: .*state=([0-9]+)"
           description="The frequency that a CPU was last given"/>
  </category>
  <category name="Atrace">
    <event counter="atrace_enable" title="Android" name="Atrace"
           description="Record the trace sections that are already on"/>
    <event counter="atrace_graphics" flag="0x2" title="Atrace" name="Graphics"
           description="Trace sections of composition and rendering"/>
    <event counter="atrace_input" flag="0x4" title="Atrace" name="Input"
           description="Trace sections of input events"/>
    <event counter="atrace_view" flag="0x8" title="Atrace" name="View"
           description="Trace sections of the view system"/>
    <event counter="atrace_webview" flag="0x10" title="Atrace" name="Webview"
           description="Trace sections of WebView"/>
    <event counter="atrace_window_manager" flag="0x20" title="Atrace" name="Window manager"
           description="Trace sections of the window manager"/>
    <event counter="atrace_activity_manager" flag="0x40" title="Atrace" name="Activity manager"
           description="Trace sections of the activity manager"/>
    <event counter="atrace_sync_manager" flag="0x80" title="Atrace" name="Sync manager"
           description="Trace sections of the sync manager"/>
    <event counter="atrace_audio" flag="0x100" title="Atrace" name="Audio"
           description="Trace sections of audio"/>
    <event counter="atrace_video" flag="0x200" title="Atrace" name="Video"
           description="Trace sections of video"/>
    <event counter="atrace_camera" flag="0x400" title="Atrace" name="Camera"
           description="Trace sections of the camera"/>
    <event counter="atrace_hal" flag="0x800" title="Atrace" name="Hal"
           description="Trace sections of hardware modules"/>
    <event counter="atrace_app" flag="0x1000" title="Atrace" name="App"
           description="Trace sections of applications: those in ftrace.atrace_apps, else all"/>
    <event counter="atrace_resources" flag="0x2000" title="Atrace" name="Resources"
           description="Trace sections of resource loading"/>
    <event counter="atrace_dalvik" flag="0x4000" title="Atrace" name="Dalvik"
           description="Trace sections of the Java runtime"/>
    <event counter="atrace_rs" flag="0x8000" title="Atrace" name="Rs"
           description="Trace sections of RenderScript"/>
    <event counter="atrace_bionic" flag="0x10000" title="Atrace" name="Bionic"
           description="Trace sections of the C library"/>
    <event counter="atrace_power" flag="0x20000" title="Atrace" name="Power"
           description="Trace sections of power management"/>
  </category>
</events>
