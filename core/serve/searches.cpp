#include "core/serve/searches.hpp"

#include "core/apc/format.hpp"
#include "core/config/address.hpp"

#include <sys/socket.h>
#include <sys/utsname.h>

namespace gharial::core {
namespace {

constexpr std::string_view search_request("DST_REQ \0\0\0\x64", 12);

struct SearchAnswer {
    char mark[8];
    char unused_link[20];
    char host_name[40];
    std::uint32_t unused_address;
    std::uint32_t tcp_port; ///< 0 for the usual one
    std::uint32_t protocol_version;
    std::uint32_t unused_connections;
};
static_assert(sizeof(SearchAnswer) == 84);

} // namespace

void answer_search(const UniqueFd& socket, std::uint16_t tcp_port) {
    char request[search_request.size() + 1];
    sockaddr_storage sender{};
    socklen_t sender_size = sizeof sender;
    const ssize_t size =
        ::recvfrom(socket.get(), request, sizeof request, 0, reinterpret_cast<sockaddr*>(&sender), &sender_size);
    if (size < 0 || std::string_view(request, size) != search_request) {
        return;
    }
    SearchAnswer answer{.tcp_port = tcp_port == Address::usual_port ? 0U : tcp_port,
                        .protocol_version = apc::protocol_version};
    std::string_view("STR_ANS ").copy(answer.mark, sizeof answer.mark);
    utsname system{};
    ::uname(&system);
    const std::string_view name = system.nodename;
    (name.size() < sizeof answer.host_name ? name : "Unknown hostname").copy(answer.host_name, sizeof answer.host_name);
    ::sendto(socket.get(), &answer, sizeof answer, 0, reinterpret_cast<sockaddr*>(&sender), sender_size);
}

} // namespace gharial::core
