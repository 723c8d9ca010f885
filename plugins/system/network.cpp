#include "plugins/system/columns.hpp"
#include "plugins/system/devices.hpp"
#include "plugins/system/parts.hpp"

namespace gharial::system {
namespace {

class Network : public DeviceFigures {
public:
    explicit Network(const Host& services)
        : DeviceFigures(services, "/proc/net/dev", "use a kernel with CONFIG_NET=y, and let this user read the file") {}

private:
    std::vector<std::string> counter_names() const override {
        return {"Linux_net_rx", "Linux_net_tx", "Linux_net_rx_packets", "Linux_net_tx_packets"};
    }

    Naming naming() const override {
        return {"Network interfaces", "Network", "netstats_", {"_rx", "_tx"}, {"Receive", "Transmit"}};
    }

    /// Eight columns for receiving and eight for sending, each led by bytes and packets. Old kernels put no space
    /// after the colon.
    std::optional<Line> parse_line(std::string_view line) const override {
        const std::string_view device = trim(take_until(line, ':'));
        const auto columns = numeric_columns<10>(line);
        if (!columns) {
            return std::nullopt;
        }
        return Line{device, {(*columns)[0], (*columns)[8], (*columns)[1], (*columns)[9]}};
    }
};

} // namespace

std::unique_ptr<Figures> network_figures(const Host& host) {
    return std::make_unique<Network>(host);
}

} // namespace gharial::system
