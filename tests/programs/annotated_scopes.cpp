// The annotation library's C++ guards, with an exception passing through them.
#include <gharial/annotate.hpp>

namespace {

const gharial::ProgramCounter thrown("Test", "Thrown", "", GHARIAL_ANNOTATE_INCREASE);

struct Odd {};

void throw_if_odd(int number) {
    GHARIAL_FUNCTION_SCOPE();
    GHARIAL_SCOPE("inner");
    if (number % 2 != 0) {
        throw Odd{};
    }
}

} // namespace

int main() {
    const gharial::ScopedSpan whole("whole");
    for (int number = 0; number < 10; ++number) {
        try {
            throw_if_odd(number);
        } catch (const Odd&) {
            thrown.value(1);
        }
    }
}
