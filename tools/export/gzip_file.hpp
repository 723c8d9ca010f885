#pragma once

#include "tools/output/output_file.hpp"

#include <memory>

struct z_stream_s;

namespace gharial::tools {

/// Compresses into a file as the bytes come.
class GzipFile {
public:
    explicit GzipFile(OutputFile& file);
    GzipFile(const GzipFile&) = delete;
    GzipFile& operator=(const GzipFile&) = delete;
    ~GzipFile();

    void write(std::string_view bytes);
    void finish();

private:
    void compress(int flush);

    OutputFile& file_;
    std::unique_ptr<z_stream_s> stream_;
    std::string pending_;
};

} // namespace gharial::tools
