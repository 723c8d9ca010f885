#include <gharial/testing/fake_host.hpp>

#include <cstdio>

int main() {
    int failures = 0;
    const auto expect = [&failures](bool is_true, const char* what) {
        std::printf("%s: %s\n", is_true ? "ok" : "FAILED", what);
        failures += is_true ? 0 : 1;
    };

    gharial::testing::FakeHost host(gharial_entry());
    expect(host.load().is_ok(), "it loads");
    expect(host.open({"@name@_open_files", "@name@_ramp"}).is_ok(), "it opens");
    host.read();
    expect(host.numbers("@name@_open_files").empty(), "a missing file is a gap");

    host.write_file("/proc/sys/fs/file-nr", "1234\t0\t9999\n");
    host.read();
    expect(host.numbers("@name@_open_files") == std::vector<double>{1234}, "it reads the file's first number");
    expect(host.numbers("@name@_ramp") == std::vector<double>{0, 1}, "the ramp climbs");

    host.close();
    for (const gharial::testing::Violation& violation : host.violations()) {
        expect(false, violation.what.c_str());
    }
    return failures;
}
