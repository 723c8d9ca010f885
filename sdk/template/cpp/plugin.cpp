#include <gharial/parse.hpp>
#include <gharial/polled.hpp>

GHARIAL_POLLED_PROVIDER(.title = "@name@", .version = "0.1") {
    // Each function is called on the timer. A counter is a level, unless .kind says otherwise.
    add({.name = "@name@_ramp", .title = "@name@", .label = "Ramp"}, [reads = 0U]() mutable { return reads++ % 10; });

    // Returning nothing records a gap. Files that are read through `host` follow --root, so a test can fake them.
    add({.name = "@name@_open_files", .title = "@name@", .label = "Open files"}, [this] {
        const std::string line = gharial::read_line(host, "/proc/sys/fs/file-nr").value_or("");
        std::string_view words = line;
        return gharial::to_integer(gharial::take_word(words));
    });
}
