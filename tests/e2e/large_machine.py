"""The files of a machine with many CPUs and sensors, for --root. Benchmarks use it too."""

SENSORS_OF_A_CHIP = 50


def level_of(number):
    return 20_000 + number


def cpu_files(count):
    cpus = "sys/devices/system/cpu"
    files = {f"{cpus}/{name}": f"0-{count - 1}\n" for name in ("possible", "present", "online")}
    core = "CPU implementer : 0x41\nCPU part : 0xd0c\n\n"
    files["proc/cpuinfo"] = "".join(f"processor : {cpu}\n{core}" for cpu in range(count))
    files["proc/stat"] = cpu_times(count, 0)
    return files


def cpu_times(count, rounds):
    """CPU N spends N ticks in user space each round. The text's length never changes."""
    return "cpu 0 0 0 0 0 0 0 0 0 0\n" + "".join(f"cpu{n} {n * rounds:8} 0 0 0 0 0 0 0 0 0\n" for n in range(count))


def sensor_files(count):
    """Returns the files, and the level of each counter."""
    files, levels = {}, {}
    for number in range(count):
        chip, index = divmod(number, SENSORS_OF_A_CHIP)
        files[f"sys/class/hwmon/hwmon{chip}/name"] = f"chip{chip}\n"
        files[f"sys/class/hwmon/hwmon{chip}/temp{index + 1}_input"] = f"{level_of(number)}\n"
        levels[f"hwmon_chip{chip}_temp{index + 1}"] = level_of(number)
    return files, levels
