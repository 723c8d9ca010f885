#include "tools/barman/images.hpp"

#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/capture/regular_file.hpp"
#include "tools/symbols/capture_binaries.hpp"
#include "tools/symbols/elf_file.hpp"

namespace gharial::tools::barman {
namespace {

/// The firmware may have been built on Windows.
std::string image_name(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

bool names_image(const DumpHeader::Map& map, const std::string& path) {
    const std::string name = core::printable(image_name(path));
    return map.length != 0 && (image_name(map.name) == name || map.name == name.substr(0, name.rfind('.')));
}

std::string encoding_text(Encoding encoding) {
    return core::formatted("{}-bit {}-endian", 8 * encoding.word, encoding.is_big_endian ? "big" : "little");
}

void check_image(const ElfFile* elf, std::string_view bytes, const std::string& path, const DumpHeader& header) {
    if (elf == nullptr || elf->code_segments().empty()) {
        throw core::Error({path}, "it is not a linked ELF file; give the one from which the image was made");
    }
    if (elf->machine() != EM_ARM && elf->machine() != EM_AARCH64) {
        throw core::Error({path}, "it is not for Arm; give the firmware's ELF file");
    }
    const Encoding own{bytes[EI_CLASS] == ELFCLASS64 ? 8U : 4U, bytes[EI_DATA] == ELFDATA2MSB};
    if (own != header.encoding) {
        throw core::Error({path}, core::formatted("it is {}, and the dump is from {} firmware", encoding_text(own),
                                                  encoding_text(header.encoding)));
    }
}

} // namespace

Images::Images(const std::vector<std::string>& paths, const DumpHeader& header) {
    for (const std::string& path : paths) {
        add_file(path, header);
    }
    for (const DumpHeader::Map& map : header.maps) {
        if (std::none_of(paths.begin(), paths.end(), [&](const std::string& path) { return names_image(map, path); })) {
            // In brackets, so that no reader looks for it among its own machine's files.
            unknown_.push_back({map.base, map.base + map.length, map.offset, '[' + image_name(map.name) + ']'});
        }
    }
}

void Images::add_file(const std::string& given, const DumpHeader& header) {
    const RegularFile file(given);
    const std::unique_ptr<ElfFile> elf = ElfFile::open(given);
    MappedBytes bytes(file.descriptor(), 0, file.size());
    check_image(bytes.size() != 0 ? elf.get() : nullptr, bytes.text(), given, header);
    const std::string path = core::printable(core::real_path(given).value_or(given));
    if (std::any_of(files_.begin(), files_.end(),
                    [&](const File& other) { return other.bytes.text() == bytes.text(); })) {
        return;
    }
    std::vector<Range> linked;
    for (const GElf_Phdr& segment : elf->code_segments()) {
        linked.push_back({segment.p_vaddr, segment.p_vaddr + segment.p_memsz, segment.p_offset, path});
    }
    known_.insert(known_.end(), linked.begin(), linked.end());
    GElf_Ehdr elf_header{};
    const bool is_movable = gelf_getehdr(elf->handle(), &elf_header) != nullptr && elf_header.e_type == ET_DYN;
    for (const DumpHeader::Map& map : header.maps) {
        if (!names_image(map, given)) {
            continue;
        }
        const Range placed{map.base, map.base + map.length, map.offset, path, map.task};
        // Where it ran as it was linked, the file knows its own offsets better than the firmware does.
        if (is_movable || std::none_of(linked.begin(), linked.end(), [&](auto& it) { return it.overlaps(placed); })) {
            known_.push_back(placed);
            continue;
        }
        for (Range range : linked) {
            range.task = map.task;
            known_.push_back(std::move(range));
        }
    }
    files_.push_back({path, std::string(elf->build_id()), std::move(bytes), elf->has_symbol_table()});
}

bool Images::differ_by_task() const {
    return std::any_of(known_.begin(), known_.end(), [&](const Range& one) {
        return one.task && std::any_of(known_.begin(), known_.end(), [&](const Range& other) {
                   return other.task && one.task != other.task && one.overlaps(other) &&
                          (one.path != other.path || one.start - one.offset != other.start - other.offset);
               });
    });
}

std::string Images::maps_of(std::optional<std::uint32_t> task) const {
    std::vector<Range> ranges = known_;
    const auto rank = [&](const Range& range) { return !range.task ? 0 : range.task != task ? 1 : 2; };
    std::stable_sort(ranges.begin(), ranges.end(), [&](const Range& a, const Range& b) { return rank(a) < rank(b); });
    ranges.insert(ranges.begin(), unknown_.begin(), unknown_.end());
    std::string lines;
    for (const Range& range : ranges) {
        if (range.start < range.end) {
            lines +=
                core::formatted("{:x}-{:x} r-xp {:x} 00:00 0 {}\n", range.start, range.end, range.offset, range.path);
        }
    }
    return lines;
}

void Images::add_notes(Dump& dump) const {
    std::uint64_t samples = 0;
    std::uint64_t outside = 0;
    for (const DumpRecord& record : dump.records) {
        const auto holds = [&](const Range& range) { return range.start <= record.value && record.value < range.end; };
        samples += record.has_pc() ? 1 : 0;
        outside += record.has_pc() && std::none_of(known_.begin(), known_.end(), holds) ? 1 : 0;
    }
    if (outside != 0) {
        dump.notes.push_back(files_.empty() ? "no ELF file was given, so the functions have no names"
                                            : core::formatted("{} of {} samples lie outside the code of the ELF files; "
                                                              "is one missing, or from another build?",
                                                              outside, samples));
    }
    for (const File& file : files_) {
        if (!file.has_symbols) {
            dump.notes.push_back(file.path + " is stripped; give the file from before that, to name its functions");
        }
    }
}

void Images::describe(core::RecordSink& out) const {
    for (const File& file : files_) {
        if (!file.build_id.empty()) {
            out.take_fields(0, core::record::BuildId{file.path, 0, file.build_id});
        }
    }
}

// Firmware seldom has a build id, so only a copy keeps the capture right after the next build.
void Images::copy_into(const core::CaptureDirectory& directory) const {
    for (const File& file : files_) {
        directory.write_file(core::formatted("{}/{}", apc::binaries_folder, fetched_name({.path = file.path})),
                             file.bytes.text());
    }
}

} // namespace gharial::tools::barman
