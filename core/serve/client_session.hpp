#pragma once

#include "core/host/notes.hpp"
#include "core/serve/peer.hpp"

namespace gharial::core {

/// What one client has asked to record, within what the server allows.
class ClientSession {
public:
    /// `remembered` is the configuration that this peer last delivered; else the policy's file is read.
    ClientSession(const ServePolicy& policy, const Peer& peer, std::optional<std::string> remembered, Notes& notes);

    /// Each throws Error, and then changes nothing.
    void take_session_xml(const std::string& text);
    void take_configuration(const std::string& text);
    void take_entries(const std::string& body);

    /// The client knows our additions to the protocol.
    void extend() { is_extended_ = true; }
    bool is_extended() const { return is_extended_; }

    const std::optional<std::string>& configuration() const { return configuration_; }
    /// Throws Error.
    Session compose() const;

private:
    Session start() const;
    void confine(Session& session) const;
    void warn_of(const std::vector<std::string>& warnings);

    const ServePolicy& policy_;
    const Peer& peer_;
    Notes& notes_;
    bool is_extended_ = false;
    std::optional<std::string> configuration_, session_xml_, entries_;
};

/// Replaces the file in one step. Returns 0 or an errno value.
int save_configuration(const std::string& path, std::string_view text);

} // namespace gharial::core
