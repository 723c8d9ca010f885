#pragma once

#include "tools/barman/threads.hpp"

namespace gharial::tools::barman {

/// Annotations, as the streams that Arm's library would send from each thread.
class AnnotationWriter {
public:
    AnnotationWriter(const Dump& dump, core::RecordSink& out);

    void write(const DumpRecord& record, Threads::Id owner);

private:
    void send(std::int32_t tid, std::string_view bytes);
    void send_name_once(std::int32_t tid, DumpRecord::Annotation kind, std::uint32_t id);

    core::RecordSink& out_;
    /// In those streams a name is one thread's, but firmware gives its names once, at the start.
    std::map<std::pair<std::uint8_t, std::uint32_t>, const DumpRecord*> names_;
    std::set<std::tuple<std::int32_t, std::uint8_t, std::uint32_t>> named_;
    std::set<std::int32_t> opened_;
};

} // namespace gharial::tools::barman
