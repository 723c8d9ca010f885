"""Sound inputs for the targets that read text."""

from harness import SOURCE
from parts import parts, trees

SESSION_YAML = """\
output: a.apc
compress: yes
command: [make, -j8]
duration: 500ms
sample_rate: high
call_graph: dwarf
events: [sched/*]
counters: [Linux_*, "A_cnt0:0x11/1000"]
flight: {window: 5s, after: 1, memory: 1M, max_dumps: 3, triggers: [a > 1.5, "span:f* > 2ms"]}
providers:
  hwmon: &slow {rate: 2Hz, options: {chips: [a, b]}}
  mali:
    <<: *slow
"""
SESSION_XML = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<session version="1" buffer_mode="normal" sample_rate="low" call_stack_unwinding="yes" duration="7" live_rate="100"
  exclude_kernel_events="no" capture_command="a &amp; b" capture_user="me" stop_gator="no"><image path="/a"/></session>
"""
CONFIGURATION_XML = """\
<configurations revision="3"><configuration counter="A_cnt0" event="0x11" count="1000"/><template id="t"/>
</configurations>
"""
BOARD = """\
memory: 32M
listen: ["[::1]:80", "@name", /run/a]
max_clients: 4
client_timeout: 5m
plugin_directories: [plugins]
providers:
  mali: {enabled: false}
  acme: {isolation: process, rate: 1kHz, buffer: 1M, user: me, process_memory: 1G, restarts: 2, options: {a: b}}
"""
PROVIDER_EVENTS = """\
<events>
  <counter_set name="A_cnt" count="2"/>
  <category name="Slots" counter_set="A_cnt" per_cpu="yes">
    <option_set name="side"><option event_delta="0x100" name="left" description="L"/></option_set>
    <event event="0x11" option_set="side" title="T" name="N" description="D"/>
  </category>
  <category name="Acme">
    <event counter="a" title="T" name="A" class="absolute" units="B" multiplier="0.5" decimals="2" display="maximum"/>
    <event counter="b" title="T" name="B" class="delta" total_bits="32" default="yes"/>
    <event counter="c" title="T" name="C" formula="100 * a / max(1, b)"/>
  </category>
</events>
"""
USER_EVENTS = """\
<events><category name="Acme">
  <event counter="a" title="U" name="A"/>
  <event counter="${cluster}_x" title="U" name="X" path="/proc/a" regex="x (.*)"/>
</category></events>
"""
PMU_TABLE = """\
<tables>
  <dictionary id="d"><event code="0x8" name="INST" title="I" description="D"/></dictionary>
  <core id="One" name="One" cpuid="0x77001" dictionary="d" events="0x8" unnamed="0x20-0x22" counters="6" cycles="0x11">
    <event code="0x1c0" name="PREFETCH" title="Cache" description="D"/>
    <define name="KILO" formula="INST / 1000" until="r0p2"/>
    <metric id="pki" formula="max(0, PREFETCH / KILO)" groups="mpki"/>
  </core>
  <core id="Two" name="Two" cpuid="0x77002" extends="One" without="0x8" slots="4"/>
  <uncore device="acme_l3c*" name="L3" counters="4" cycles="event=1"><event name="miss" title="M"/></uncore>
</tables>
"""
GATORD_PMUS = """\
<pmus version="2">
  <pmu id="Three" counter_set="Three" cpuid="0x77003" core_name="Three" pmnc_counters="4" profile="8A"/>
  <uncore_pmu id="acme_bus" counter_set="Bus" core_name="Bus" pmnc_counters="2" has_cycles_counter="no"/>
</pmus>
"""
MALI_TABLE = """\
layout One
block front-end
  6 GPU_ACTIVE
product 0x6956 One One Mali-One
chart Activity
label GPU_ACTIVE cycles GPU active
derive BUSY % GPU = min(100, 100 * GPU_ACTIVE / SAMPLE_CYCLES)
interface jm 11
"""
FDINFO = """\
pos:\t0
drm-driver:\tpanthor
drm-client-id:\t7
drm-engine-gpu:\t1200 ns
drm-engine-capacity-gpu:\t2
drm-cycles-gpu:\t99
drm-total-cycles-gpu:\t120
drm-total-memory:\t16 MiB
drm-resident-memory:\t4 KiB
"""
CPUS = {
    "proc/cpuinfo": "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd03\n\nHardware\t: Acme\n",
    "proc/device-tree/model": "Acme board\0",
    "sys/devices/system/cpu/present": "0-1\n",
    "sys/devices/system/cpu/online": "0\n",
    "sys/devices/system/cpu/cpu0/regs/identification/midr_el1": "0x00000000410fd034\n",
}


def proc_files(n):
    return {
        "proc/stat": f"cpu  {n} 0 {n} {n} 0 0 0 0\ncpu0 {n} 0 {n} {n} 0 0 0 0\nintr {n}\nctxt {n}\nprocesses {n}\n",
        "proc/meminfo": f"MemTotal: 900 kB\nMemFree: {n} kB\nMemAvailable: 500 kB\nBuffers: 1 kB\nCached: 2 kB\n",
        "proc/loadavg": f"0.50 0.25 0.10 1/{n} 7\n",
        "proc/net/dev": f"Inter-|\n face |\n  eth0: {n} 1 0 0 0 0 0 0 {n} 1 0 0 0 0 0 0\n",
        "proc/diskstats": f"   8 0 sda {n} 0 {n} 1 {n} 0 {n} 1 0 1 1\n",
        "proc/pressure/io": f"some avg10=0.00 avg60=0.00 avg300=0.00 total={n}\n",
        "proc/7/stat": f"7 (a) b) S 1 7 7 0 -1 0 {n} 0 1 0 {n} {n} 0 0 20 0 1 0 5 4096 {n} 0\n",
        "proc/7/io": f"rchar: {n}\nwchar: 1\nsyscr: 1\nsyscw: 1\nread_bytes: 0\nwrite_bytes: 0\n",
        "sys/block/sda/device/model": "disk\n",
    }


def sensors(n):
    return {
        "sys/class/hwmon/hwmon0/name": "acme\n",
        "sys/class/hwmon/hwmon0/temp1_input": f"{n}\n",
        "sys/class/hwmon/hwmon0/temp1_label": "Core 0\n",
        "sys/class/hwmon/hwmon0/energy1_input": f"{n}\n",
        "sys/class/thermal/thermal_zone0/type": "soc\n",
        "sys/class/thermal/thermal_zone0/temp": f"-{n}\n",
    }


def lines(words):
    return "\n".join(words.split())


SEEDS = {
    "text": ["a é€😀\r\n", "a é😀\n".encode("utf-16"), b'<?xml version="1.0" encoding="ISO-8859-1"?>\xe9'],
    "session": [SESSION_YAML, "rotate: {every: 1m, disk_cap: 1G}\npids: [1]\n", SESSION_XML, CONFIGURATION_XML],
    "board": [parts(BOARD, "providers: {acme: {rate: 2}}\n")],
    "events": [parts(PROVIDER_EVENTS, USER_EVENTS)],
    "formula": ["-(a + 1.5e3) * {b-c} / max(a, min(2, d.e))"],
    "value": ["a[::1]:80", "a@name", "b64MiB", "cA_cnt0:0x11/1000", "dspan.p99:frame*:+10%,2ms", "fhigh", "i-3"]
    + ["r1kHz", "s2.5ms", "ta > 1e3", "tspan:f* > 2ms"],
    "regex": ["^a[^b-d[:digit:]]*(x|y{2,3})+\\b.?$\naeyyx ", "MemFree: +([0-9]+)\nMemFree:  12 kB"],
    "gatord_flags": [
        lines("-o a.apc -S no -r high -t 5 -C A_cnt0:0x11,b -Z 16 --set a.b=c --app make -j8"),
        lines("-o a.apc -X spe:events=1,2:ops=LD,ST:min_latency=5:inv -F 1000 --pid=1,2"),
        lines("-p uds -a"),
    ],
    "barman_config": [(SOURCE / "tests/barman/barman.xml").read_text()],
    "wire_session": [
        "command=make\0pid=1\0duration=1.5\0buffer_mode=small\0poll_rate=2\0counters=\0origin=-C\0counter=a:0x1/2\0"
        "shared=sample_rate=low\0rate=hwmon=2\0option=a=b=c\0system_wide=yes\0await_process=a\0"
    ],
    "wire_query": ["kind=list\0json=yes\0verbose=no\0pattern=a*\0"],
    "capture_xml": [
        parts(
            '<captured version="1"><counters><counter key="0x4" type="a"/><counter key="0x6" type="A_cnt0" '
            'event="0x11"/><counter key="0x8" type="b"/></counters></captured>',
            PROVIDER_EVENTS,
            "<counters><other_warnings>before export: the capture is incomplete from byte 9: cut|a</other_warnings>"
            "</counters>",
        )
    ],
    "kallsyms": ["ffffffff81000000 T _stext\nffffffff81000100 d data\nffffffffc0000000 t read\t[ext4]\n"],
    "perf_map": ["1000 100 first one\n0x1008 0x10 second\n8000 20 third\n"],
    "pmu_terms": ["event=0x2,node=8,flag,config2=7\nconfig:0-7\nconfig1:0-3,32-35\nconfig:63"],
    "pmu_tables": [parts(PMU_TABLE, GATORD_PMUS)],
    "mali_tables": [MALI_TABLE],
    "proc": [trees(proc_files(10), proc_files(25))],
    "hwmon": [trees(sensors(41000), sensors(42000))],
    "topology": [trees(CPUS)],
    "number": ["-9223372036854775808", " 0x1f\n", "1.5e3", "0-3,8"],
    "maps_line": ["7f00-7f80 r-xp 00001000 08:01 42    /lib/a b.so (deleted)"],
    "fdinfo": [FDINFO],
    "atrace": ["B|7|draw", "E|7", "C|7|depth|3", "S|7|job|1", "G|7|track|job|1", "H|7|track|1"],
}
