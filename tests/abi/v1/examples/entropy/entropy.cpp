#include <gharial/polled.hpp>

GHARIAL_POLLED_PROVIDER(.title = "Entropy pool", .version = "1.0") {
    add({.name = "entropy_available", .title = "Entropy", .label = "Available", .units = "bits"},
        [this] { return gharial::read_integer(host, "/proc/sys/kernel/random/entropy_avail"); });
}
