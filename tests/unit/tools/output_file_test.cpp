#include "tools/output/output_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace gharial::tools {
namespace {

class OutputFileTest : public testing::Test {
protected:
    void SetUp() override {
        std::string name = testing::TempDir() + "output-XXXXXX";
        ASSERT_NE(::mkdtemp(name.data()), nullptr);
        folder = name;
        std::ofstream(folder / "old") << "precious";
    }
    void TearDown() override { std::filesystem::remove_all(folder); }

    std::string old_text() const {
        std::string text;
        std::ifstream(folder / "old") >> text;
        return text;
    }
    auto file_count() const { return std::distance(std::filesystem::directory_iterator(folder), {}); }

    std::filesystem::path folder;
};

TEST_F(OutputFileTest, LeavesWhatWasThereUnlessItIsCommitted) {
    OutputFile(folder / "old").write(std::string(1'000'000, 'x'));
    EXPECT_EQ(old_text(), "precious");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(OutputFileTest, ReplacesTheFileBehindALinkAndMakesItPrivate) {
    using std::filesystem::perms;
    std::filesystem::create_symlink("old", folder / "link");
    OutputFile file(folder / "link");
    file.write("new");
    file.commit();
    EXPECT_EQ(old_text(), "new");
    EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
    EXPECT_EQ(std::filesystem::status(folder / "old").permissions(), perms::owner_read | perms::owner_write);
    EXPECT_EQ(file_count(), 2);
}

TEST_F(OutputFileTest, AddsToAFileThatTheShellOpened) {
    const core::UniqueFd opened(::open((folder / "old").c_str(), O_WRONLY | O_APPEND));
    OutputFile file("/dev/fd/" + std::to_string(opened.get()));
    file.write("+more");
    file.commit();
    EXPECT_EQ(old_text(), "precious+more");
}

TEST_F(OutputFileTest, RefusesABadPathAtOnce) {
    for (const std::filesystem::path& path : {folder, folder / "no/such", folder / "old/under", folder / "new/"}) {
        EXPECT_THROW(OutputFile{path}, core::Error) << path;
    }
}

} // namespace
} // namespace gharial::tools
