#include "sanitizer/report/node_claims.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <functional>

#include "sanitizer/report/rank_set.h"

namespace mpisan {
namespace {

// Each claim holds one of the program's file descriptors.
constexpr std::size_t most_claims = 32;
constexpr int most_attempts = 200;
constexpr useconds_t pause_between_attempts = 10'000;

// The ranks of a job on one node are the children of one launcher process.
sockaddr_un address_for(const Record& record) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  fmt::format("mpisan/{}/{}/{:x}", getuid(), getppid(), std::hash<std::string>{}(identity(record)))
      .copy(&address.sun_path[1], sizeof address.sun_path - 1);
  return address;
}

// Abstract sockets have no permissions, and no other user may hide or add to a report.
bool peer_is_this_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int new_socket() { return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

}  // namespace

void NodeClaims::print_once(const Record& record, FunctionRef<void()> print) {
  const sockaddr_un name = address_for(record);
  const auto* address = reinterpret_cast<const sockaddr*>(&name);
  const int socket = claims_.size() < most_claims ? new_socket() : -1;
  bool printed_elsewhere = false;
  for (int attempt = 0; socket >= 0 && attempt < most_attempts; ++attempt) {
    if (bind(socket, address, sizeof name) == 0) {
      // Listening says that the report is out, and that another rank may now end the job.
      print();
      listen(socket, SOMAXCONN);
      claims_.push_back({socket, record.rank,
                         fmt::format("{} at {}", name_of(record.kind), summary_place(record))});
      return;
    }
    if (errno != EADDRINUSE) break;
    if (connect(socket, address, sizeof name) == 0) {
      printed_elsewhere = peer_is_this_user(socket) &&
                          send(socket, &record.rank, sizeof record.rank, MSG_NOSIGNAL) > 0;
      break;
    }
    if (errno != ECONNREFUSED) break;
    usleep(pause_between_attempts);
  }
  if (socket >= 0) close(socket);
  if (!printed_elsewhere) print();
}

std::string NodeClaims::collect_others() const {
  std::string lines;
  for (const Claim& claim : claims_) {
    RankSet others;
    for (int peer; (peer = accept4(claim.socket, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      int rank = -1;
      if (peer_is_this_user(peer) && recv(peer, &rank, sizeof rank, MSG_DONTWAIT) == sizeof rank &&
          rank != claim.rank) {
        others.insert(rank);
      }
      close(peer);
    }
    if (!others.runs().empty()) {
      lines += fmt::format("=={}==mpisan: the same {}\n", others.text(), claim.summary);
    }
  }
  return lines;
}

}  // namespace mpisan
