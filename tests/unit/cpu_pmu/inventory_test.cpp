#include "plugins/cpu_pmu/build_id.hpp"
#include "plugins/cpu_pmu/file_copier.hpp"
#include "plugins/cpu_pmu/inventory.hpp"
#include "plugins/cpu_pmu/processes.hpp"
#include "tests/unit/cpu_pmu/fake_host.hpp"

#include <elf.h>
#include <gmock/gmock.h>

#include <cstring>

namespace gharial::cpu {
namespace {

template <typename Struct>
std::string bytes_of(const Struct& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Its build id follows another note.
template <typename Header = Elf64_Ehdr, typename Segment = Elf64_Phdr>
std::string elf_with_id(const std::string& id) {
    const std::string owner(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
    const std::string notes = bytes_of(Elf32_Nhdr{4, 3, NT_GNU_ABI_TAG}) + owner + "abc_" +
                              bytes_of(Elf32_Nhdr{4, static_cast<Elf32_Word>(id.size()), NT_GNU_BUILD_ID}) + owner + id;
    Header header{};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_ident[EI_CLASS] = sizeof header == sizeof(Elf64_Ehdr) ? ELFCLASS64 : ELFCLASS32;
    header.e_phoff = sizeof header;
    header.e_phentsize = sizeof(Segment);
    header.e_phnum = 1;
    Segment segment{};
    segment.p_type = PT_NOTE;
    segment.p_offset = sizeof header + sizeof segment;
    segment.p_filesz = notes.size();
    segment.p_align = 4;
    return bytes_of(header) + bytes_of(segment) + notes;
}

std::string id_of(const std::string& contents) {
    const FakeHost fake;
    fake.write_file("/file", contents);
    const auto id = read_build_id(fake.host(), "/file");
    return {id.begin(), id.end()};
}

TEST(BuildId, IsReadFromEitherWidth) {
    EXPECT_EQ(id_of(elf_with_id("sixty-four")), "sixty-four");
    EXPECT_EQ(id_of(elf_with_id<Elf32_Ehdr, Elf32_Phdr>("thirty-two")), "thirty-two");
}

TEST(BuildId, IsEmptyForAFileThatIsCutAnywhere) {
    const std::string whole = elf_with_id("12345678");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_EQ(id_of(whole.substr(0, size)), "") << size;
    }
}

TEST(BuildId, IsEmptyWhenANoteClaimsMoreThanThereIs) {
    for (const std::size_t field : {offsetof(Elf32_Nhdr, n_namesz), offsetof(Elf32_Nhdr, n_descsz)}) {
        std::string file = elf_with_id("12345678");
        file.replace(sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr) + field, 4, 4, '\xff');
        EXPECT_EQ(id_of(file), "");
    }
}

TEST(BuildId, OpensOnlyRegularFiles) {
    FakeHost fake;
    fake.write_link("/device", "/dev/null");
    fake.write_file("/file", elf_with_id("1234"));
    EXPECT_THAT(read_build_id(fake.host(), "/device"), testing::IsEmpty());
    EXPECT_EQ(fake.real_opens, 0);
    EXPECT_THAT(read_build_id(fake.host(), "/file"), testing::SizeIs(4));
    EXPECT_EQ(fake.real_opens, 1);
}

TEST(KeptFile, IsNotCutShortByAFreshStart) {
    FakeHost fake;
    fake.write_file("/file", std::string(std::size_t{GHARIAL_RAW_MAX_UNIT} * 2, 'x'));
    FileCopier copier(fake.host(), UINT64_MAX);
    for (const char* label : {"jit 1", "jit 2"}) {
        copier.add(label, open_regular_file(fake.host(), "/file").value(), "/file");
    }
    copier.copy_piece();
    copier.start_afresh();
    // The header pushes the first file into a third piece.
    EXPECT_EQ(fake.units.size(), 3);
    EXPECT_TRUE(copier.is_idle());
}

TEST(Processes, DescendantsAreFoundWhateverTheirNames) {
    const FakeHost fake;
    fake.write_file("/proc/10/stat", "10 (top) S 1 10");
    fake.write_file("/proc/5/stat", "5 (a) S 99 (b) R 20 10");
    fake.write_file("/proc/20/stat", "20 (two\nlines) S 10 10");
    fake.write_file("/proc/30/stat", "30 (x) S 10 () S 1 10");
    fake.write_file("/proc/40/stat", "");
    EXPECT_THAT(with_descendants(fake.host(), {10}), testing::ElementsAre(5, 10, 20));
}

TEST(ProcessInventory, GivesThreadsCodeAndEachBuildIdOnce) {
    FakeHost fake;
    const std::string code = "00400000-00401000 r-xp 00000000 08:01 11    /opt/my app\n"
                             "00500000-00501000 r-xp 00000000 08:01 12    /lib/old.so (deleted)\n"
                             "00600000-00601000 r-xs 00000000 00:05 13    /dev/gpu\n"
                             "00700000-00701000 rwxp 00000000 00:00 0 \n";
    for (const std::string folder : {"/proc/7", "/proc/9"}) {
        fake.write_file(folder + "/maps", "00300000-00301000 rw-p 00000000 08:01 11    /opt/my app\n" + code);
        fake.write_file(folder + "/root/opt/my app", elf_with_id("new!"));
        fake.write_file(folder + "/map_files/500000-501000", elf_with_id("old!"));
        fake.write_link(folder + "/exe", "/opt/my app");
    }
    fake.write_file("/proc/7/task/7/comm", "main\n");
    fake.write_file("/proc/7/task/8/comm", "helper\n");

    Inventory inventory(fake.host());
    for (const int pid : {7, 9, 404}) {
        inventory.add(pid);
    }

    using testing::ElementsAre;
    using testing::Pair;
    EXPECT_THAT(fake.threads, ElementsAre("7 7 /opt/my app main", "7 8 /opt/my app helper"));
    EXPECT_THAT(fake.maps, ElementsAre(Pair(7, code), Pair(9, code)));
    EXPECT_THAT(fake.build_ids, ElementsAre(Pair("/opt/my app", "new!"), Pair("/lib/old.so (deleted)", "old!")));
    EXPECT_THAT(fake.opened, testing::Each(testing::Not(testing::HasSubstr("/dev/gpu"))));
}

TEST(ProcessInventory, FindsTheMapsOfAProcessWhoseMainThreadHasExited) {
    FakeHost fake;
    const std::string code = "00700000-00701000 r-xp 00000000 00:00 0 [vdso]\n";
    fake.write_file("/proc/7/maps", "");
    fake.write_file("/proc/7/task/7/comm", "main\n");
    fake.write_file("/proc/7/task/8/comm", "helper\n");
    fake.write_file("/proc/8/maps", code);
    Inventory(fake.host()).add(7);
    EXPECT_EQ(fake.maps[7], code);
}

} // namespace
} // namespace gharial::cpu
