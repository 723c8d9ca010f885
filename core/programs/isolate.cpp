// gharial-isolate: runs one provider in a process of its own, so that its faults cannot reach the capture.

#include "core/provider/child.hpp"

int main() {
    return gharial::core::run_child();
}
