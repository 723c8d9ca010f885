#pragma once

// gharial/annotate.h for C++11 and later.

#include <gharial/annotate.h>

namespace gharial {

/// A span that lasts as long as this object, which must end on the thread that made it.
class ScopedSpan {
public:
    explicit ScopedSpan(const char* name) noexcept { gharial_annotate_begin(name); }
    ScopedSpan(const ScopedSpan&) = delete;
    ScopedSpan& operator=(const ScopedSpan&) = delete;
    ~ScopedSpan() { gharial_annotate_end(); }
};

/// A counter of the program's own. It may be a global, and any thread may use it.
class ProgramCounter {
public:
    ProgramCounter(const char* title, const char* name, const char* units, gharial_annotate_kind kind) noexcept
        : number_(gharial_annotate_define_counter(title, name, units, kind)) {}

    void value(int64_t amount) const noexcept { gharial_annotate_value(number_, amount); }

private:
    uint32_t number_;
};

} // namespace gharial

#define GHARIAL_SCOPE_NAME(line) gharial_scope_##line
#define GHARIAL_SCOPE_AT(line, name) const ::gharial::ScopedSpan GHARIAL_SCOPE_NAME(line)(name)

/// A span from here to the end of the block.
#define GHARIAL_SCOPE(name) GHARIAL_SCOPE_AT(__LINE__, name)
/// The same, named after the function.
#define GHARIAL_FUNCTION_SCOPE() GHARIAL_SCOPE(__func__)
