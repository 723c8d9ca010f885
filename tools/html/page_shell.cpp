#include "tools/html/page_shell.hpp"

// The assembler reads the file, so that clang-tidy can check this one before anything is built.
asm(".pushsection .rodata\n"
    "gharial_page_shell: .incbin \"" GHARIAL_PAGE_SHELL "\"\n"
    ".byte 0\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char gharial_page_shell[];

namespace gharial::tools {

std::string_view page_shell() {
    return gharial_page_shell;
}

} // namespace gharial::tools
