"""`gharial barman-config`."""

import re

import pytest
from barman_support import AGENT, FIRMWARE, compile_for
from harness import SOURCE, run


def document(inside, store="linear"):
    return f"<bare-metal-agent>\n<data-store>{store}</data-store>\n{inside}\n</bare-metal-agent>"


def chart(series, name="c"):
    return f'<custom-charts><chart name="{name}">{series}</chart></custom-charts>'


def configure(folder, text, status=0, encoding="utf-8"):
    (folder / "barman.xml").write_text(text, encoding=encoding)
    return run("barman-config", "barman.xml", cwd=folder, status=status).stderr


def printed(folder, statements, *flags):
    """What a program for this machine prints, with the header."""
    (folder / "main.c").write_text(f"#include <barman.h>\n#include <stdio.h>\nint main(void) {{\n{statements}\n}}\n")
    run(
        "-std=c11",
        "-Wall",
        "-Werror",
        "-DBARMAN_DISABLED",
        "-I.",
        f"-I{AGENT}",
        *flags,
        "main.c",
        program="cc",
        cwd=folder,
    )
    return run(program=folder / "a.out").stdout


def test_every_setting_reaches_the_compiler_whose_own_flags_win(tmp_path):
    inside = """<runtime-config-defaults max_processors="3" max-task-entries="0x40">
          <max-mmap-layout-entries> 0 </max-mmap-layout-entries><min-sample-period>5000</min-sample-period>
        </runtime-config-defaults>
        <clock-info timestamp-multiplier="125" timestamp-divisor="3" unix-base="18446744073709551615"/>
        <stm-storage-backend-config starting-channel-number="300"/><itm-config port-number="9"/>
        <dwt-config pc-sampling-period="2048"/><streaming-config header-every-n-records="50"/>
        <processors><processor cpuid="0x412FD083"><event type="-1"/><event type="17"/><event type="0x4004"/></processor>
          <processor cpuid="0x51801"/></processors>"""
    assert configure(tmp_path, document(inside, "ITM_Interface"), encoding="utf-16") == ""
    expected = {"USE_DATASTORE": 5, "MAX_CORES": 2, "MAX_TASK_INFOS": 64, "MAX_MMAP_LAYOUTS": 0, "MAX_COUNTERS": 3}
    expected |= {"MIN_SAMPLE_PERIOD": 5000, "STM_MIN_CHANNEL_NUMBER": 300, "ITM_MIN_PORT_NUMBER": 9}
    expected |= {"DWT_SAMPLE_PERIOD": 2048, "RECORDS_PER_HEADER_SENT": 50, "STRING_TABLE_SIZE": 256 + 32 * 64}
    statements = "".join(f'printf("%d ", BM_CONFIG_{name});' for name in expected)
    statements += """printf("\\n%llu %llu %llu %llu", BM_CONFIG_CLOCK_INFO);
        #define SHOW(...) printf("\\n%s", #__VA_ARGS__);
        BM_CONFIG_PROCESSORS(SHOW)"""
    assert printed(tmp_path, statements, "-DBM_CONFIG_MAX_CORES=2").split("\n") == [
        "".join(f"{value} " for value in expected.values()),
        f"0 125 3 {2**64 - 1}",
        "0x4100d080U, 2, 0x11, 0x4004",
        "0x51008010U, 0, 0",
    ]
    compile_for("armv7r", tmp_path, "-fsyntax-only", AGENT / "barman.c")


def test_what_is_left_out_has_the_default_of_arms_generator(tmp_path):
    assert configure(tmp_path, document(chart('<series name="a"/><series name="b" sample="yes"/>'))) == ""
    names = ["MAX_CORES", "MAX_TASK_INFOS", "MAX_MMAP_LAYOUTS", "STM_MIN_CHANNEL_NUMBER"]
    names += ["USE_DATASTORE_LINEAR_RAM_BUFFER", "USE_DATASTORE_CIRCULAR_RAM_BUFFER"]
    statements = "".join(f'printf("%d ", BM_CONFIG_{name});' for name in names)
    statements += """\n#define SHOW(n, id, kind, chart, name, units, text, colour, multiplier, value_class, display) \\
        printf("|%s %x %d", #kind, colour, value_class);
        BM_CONFIG_SERIES(SHOW)"""
    assert printed(tmp_path, statements) == "1 0 0 50000 1 2 |GLOBAL ffffffff 1|SAMPLED ffffffff 1"


def test_settings_that_only_arms_agent_uses_bring_no_warning(tmp_path):
    inside = """<runtime-config-defaults><use-builtin-memfuncs>true</use-builtin-memfuncs>
          <enable-logging>false</enable-logging><enable-debug-logging>false</enable-debug-logging>
        </runtime-config-defaults>
        <stm-storage-backend-config number-of-channels="8"><master-ids/></stm-storage-backend-config>
        <itm-config occupied-port-count="4" occuppied-port-count="4"/>
        <processors><processor cpuid="0xd03" cycle-counter="true"/></processors>"""
    assert configure(tmp_path, document(inside)) == ""


@pytest.mark.parametrize("name", ["other.xml", "OTHER.XML"])
def test_an_xml_file_is_never_the_output(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "ends in .xml" in run("barman-config", FIRMWARE / "barman.xml", "-o", name, cwd=tmp_path, status=2).stderr
    assert (tmp_path / name).read_text() == "mine"


def test_names_stay_text_in_c(tmp_path):
    series = '<series name="1é*/" units="&quot;\\" description="??/&#10;#error" colour="#ff8000" multiplier="1e-9"/>'
    assert configure(tmp_path, document(chart(series, name="%s /*"))) == ""
    statements = """#define SHOW(n, id, kind, chart, name, units, text, colour, multiplier, ...) \\
        printf("%s|%s|%s|%x|%g|%d", name, units, text, colour, multiplier, barman_cc_##id##_update_value_now(1));
        BM_CONFIG_SERIES(SHOW)"""
    assert printed(tmp_path, statements) == '1é*/|"\\|??/\n#error|ff8000|1e-09|1'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<events/>", "barman.xml:1: <events> needs a <data-store>"),
        (document("", "ring"), "barman.xml:2: data-store is 'ring'; give one of"),
        (document("<data-store>circular</data-store>"), "barman.xml:3: <data-store> is given twice"),
        (document("<target-name>"), "barman.xml:"),
        (document('<runtime-config-defaults max-processors="0"/>'), "from 1 to 1024"),
        (document('<clock-info timestamp-multiplier="1"/>'), "needs a timestamp-multiplier and a timestamp-divisor"),
        (document('<dwt-config pc-sampling-period="1000"/>'), "a multiple of 64"),
        (document("<processors><processor/></processors>"), "<processor> needs a cpuid"),
        (document('<processors><processor cpuid="0xd03"/><processor cpuid="0x41d03"/></processors>'), "this cpuid"),
        (document('<processors><processor cpuid="0xd03"><event type="1B"/></processor></processors>'), "after 0x"),
        (document(chart("")), "<chart> needs a <series>"),
        (document(chart('<series name="a b"/><series name="A-B"/>')), "barman_cc_c_a_b in C too"),
        (document(chart('<series name="a" multiplier="0,5"/>')), "such as 0.001"),
        (document(chart('<series name="a" sample="maybe"/>')), "give yes or no"),
    ],
)
def test_a_mistake_is_named_and_the_old_header_stays(tmp_path, text, message):
    (tmp_path / "barman_config.h").write_text("old")
    assert message in configure(tmp_path, text, status=1)
    assert (tmp_path / "barman_config.h").read_text() == "old"


def test_an_unknown_name_is_a_warning_and_the_input_is_never_replaced(tmp_path):
    said = configure(tmp_path, document('<runtime-config-defaults max-procesors="2"/>'))
    assert "barman.xml:3: 'max-procesors'" in said and "max-processors" in said
    assert (tmp_path / "barman_config.h").stat().st_mode == (tmp_path / "barman.xml").stat().st_mode
    assert "is the input" in run("barman-config", "barman.xml", "-o", "./barman.xml", cwd=tmp_path, status=2).stderr
    assert run("barman-config", FIRMWARE / "barman.xml", "-o", "-").stderr == ""


def test_the_manuals_example_compiles(tmp_path):
    page = (SOURCE / "docs/barman.md").read_text()
    assert configure(tmp_path, re.search(r"```xml\n(.*?)```", page, re.S)[1]) == ""
    (tmp_path / "main.c").write_text(re.search(r"```c\n(.*?)```", page, re.S)[1])
    compile_for("cortex-m3", tmp_path, "-c", "main.c", AGENT / "barman.c")
