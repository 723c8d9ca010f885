#include "tests/unit/sdk/recording_host.hpp"

#include <gharial/file_source.hpp>

#include <gtest/gtest.h>

#include <sys/stat.h>

namespace gharial {
namespace {

class FileSourceTest : public ::testing::Test {
protected:
    /// Each is a second after the last, unless told otherwise.
    std::optional<std::int64_t> poll(std::uint64_t after = 1'000'000'000) {
        now += after;
        const Reading reading = source.read(fake.host, now, scratch);
        return reading.has_value() ? std::optional(reading.value.as.integer) : std::nullopt;
    }

    int fifo_writer() {
        EXPECT_EQ(::mkfifo(path.c_str(), 0600), 0);
        EXPECT_EQ(poll(), std::nullopt);
        return ::open(path.c_str(), O_WRONLY);
    }

    static void send(int fd, const std::string& text) {
        EXPECT_EQ(::write(fd, text.data(), text.size()), static_cast<ssize_t>(text.size()));
    }

    testing::RecordingHost fake;
    std::string path = fake.tree.root() + "/value";
    FileSource source{"/value"};
    std::vector<char> scratch = std::vector<char>(Source::scratch_size);
    std::uint64_t now = 0;
};

TEST_F(FileSourceTest, EachValueCostsOneRead) {
    fake.tree.write("/value", "7\n");
    for (int round = 0; round < 100; ++round) {
        EXPECT_EQ(poll(1'000'000), 7);
    }
    EXPECT_EQ(fake.opens, 1);
    EXPECT_EQ(fake.reads, 100);
}

TEST_F(FileSourceTest, FollowsAFileThatAppearsChangesAndGoes) {
    EXPECT_EQ(poll(), std::nullopt);
    fake.tree.write("/value", "1000\n");
    EXPECT_EQ(poll(), 1000);
    fake.tree.write("/value", "2\n");
    EXPECT_EQ(poll(), 2);
    fake.tree.write("/other", "3\n");
    std::filesystem::rename(fake.tree.root() + "/other", path);
    EXPECT_EQ(poll(), 3);
    std::filesystem::remove(path);
    EXPECT_EQ(poll(), std::nullopt);
}

TEST_F(FileSourceTest, AFifoGivesItsNewestWholeLineOnce) {
    const int writer = fifo_writer();
    send(writer, "1\n2\nnoise\n3");
    EXPECT_EQ(poll(), 2);
    EXPECT_EQ(poll(), std::nullopt);
    send(writer, "4\n5");
    EXPECT_EQ(poll(), 34);
    ::close(writer);
    EXPECT_EQ(poll(), 5);
    EXPECT_EQ(poll(), std::nullopt);
}

TEST_F(FileSourceTest, TheTailOfAnOverlongLineIsNoValue) {
    const int writer = fifo_writer();
    send(writer, std::string(4097, 'x'));
    EXPECT_EQ(poll(), std::nullopt);
    send(writer, "1");
    EXPECT_EQ(poll(), std::nullopt);
    send(writer, "2\n");
    EXPECT_EQ(poll(), std::nullopt);
    send(writer, "3\n");
    EXPECT_EQ(poll(), 3);
    ::close(writer);
}

TEST_F(FileSourceTest, AFileThatCannotSeekIsOpenedAgainAtItsEnd) {
    fake.can_seek = false;
    fake.tree.write("/value", "8\n");
    EXPECT_EQ(poll(), 8);
    fake.tree.write("/value", "9\n");
    EXPECT_EQ(poll(), 9);
}

} // namespace
} // namespace gharial
