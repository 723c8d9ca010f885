#include "tools/report/quantity.hpp"
#include "tools/symbols/demangle.hpp"
#include "tools/symbols/symbol_table.hpp"

#include <gtest/gtest.h>

namespace gharial::tools {
namespace {

using Binding = SymbolTable::Binding;

TEST(SymbolTable, ChoosesAmongAliasesAsPerfDoes) {
    SymbolTable table;
    table.add({.start = 0, .end = 16, .binding = Binding::weak}, "weak_and_long");
    table.add({.start = 0, .end = 16, .binding = Binding::global}, "__reserved");
    table.add({.start = 0, .end = 16, .binding = Binding::global}, "op");
    table.add({.start = 0, .end = 16, .binding = Binding::global}, "open");
    table.add({.start = 0, .end = 99, .sized = false, .binding = Binding::global}, "a_longer_label");
    table.seal();
    EXPECT_EQ(table.find(15), "open");
    EXPECT_EQ(table.find(16), "");
}

TEST(SymbolTable, EndsLabelsAtTheNextSymbolAndSeesAroundNestedOnes) {
    SymbolTable table;
    table.add({.start = 10, .end = 500, .sized = false}, "label");
    table.add({.start = 100, .end = 200}, "outer");
    table.add({.start = 110, .end = 120}, "inner");
    table.add({.start = 150, .end = 500, .sized = false}, "label_in_outer");
    table.seal();
    EXPECT_EQ(table.find(9), "");
    EXPECT_EQ(table.find(99), "label");
    EXPECT_EQ(table.find(115), "inner");
    EXPECT_EQ(table.find(160), "outer");
    EXPECT_EQ(table.find(200), "");
}

TEST(Demangle, DropsParametersAndHashes) {
    EXPECT_EQ(demangled("_ZN6shapes6Circle4areaEid"), "shapes::Circle::area");
    EXPECT_EQ(demangled("_Z3maxIiET_S0_S0_"), "max<int>");
    EXPECT_EQ(demangled("_ZN3foo3barEv.isra.0"), "foo::bar");
    EXPECT_EQ(demangled("_Znwm@plt"), "operator new@plt");
    EXPECT_EQ(demangled("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
    EXPECT_EQ(demangled("_ZN4core3fmt5write17h0123456789abcdefE.llvm.123456"), "core::fmt::write");
    EXPECT_EQ(demangled("_RNvNtCs1234_7mycrate3foo3bar"), "mycrate::foo::bar");
    for (const char* plain : {"main", "f", "_Z", "_Rubbish", "memcpy@@GLIBC_2.14"}) {
        EXPECT_EQ(demangled(plain), plain);
    }
}

TEST(Quantity, ScalesToSuitTheUnits) {
    EXPECT_EQ(quantity_text(1536, "B"), "1.5 KiB");
    EXPECT_EQ(quantity_text(0.0123, "s"), "12.3 ms");
    EXPECT_EQ(quantity_text(7200, "s"), "7200 s");
    EXPECT_EQ(quantity_text(1.8e9, "Hz"), "1.8 GHz");
    EXPECT_EQ(quantity_text(-0.25, "A"), "-250 mA");
    EXPECT_EQ(quantity_text(49.85, "°C"), "49.85 °C");
    EXPECT_EQ(quantity_text(123456, ""), "123456");
    EXPECT_EQ(quantity_text(2.5e6, "cycles"), "2.5 M cycles");
}

} // namespace
} // namespace gharial::tools
