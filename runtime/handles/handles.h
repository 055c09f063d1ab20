#pragma once

#include <mpi.h>

#include <memory>
#include <optional>
#include <vector>

#include "runtime/handles/handle_table.h"

// The handles other than datatypes and requests. MPICH makes most of them plain integers, so each
// class is named by a struct of its own rather than by its handle's type.
namespace mpisan {

namespace peers {
class Context;
struct Receive;
}  // namespace peers

struct NoState {};

template <class Self, class HandleType, class StateType = NoState>
struct HandleClass {
  using Handle = HandleType;
  using State = StateType;
  using Table = HandleTable<Handle, State>;

  static inline constinit Table table;

  static State describe(Handle /*handle*/) { return {}; }
  // Never freed for good, however often the program is handed it and frees it.
  static bool is_permanent(Handle /*handle*/) { return false; }
  // The library may hand out one handle several times, each to be freed.
  static constexpr bool is_shared = false;

  static typename Table::Entry& discover(Handle handle) {
    return table.share(handle, {}, [&] { return Self::describe(handle); });
  }
};

// A rank's neighbours in a topology. At a grid's edge they are MPI_PROC_NULL.
struct Neighbors {
  std::vector<int> sources;
  std::vector<int> destinations;
};

struct CommunicatorState {
  int rank = 0;
  int size = 1;
  int remote_size = 0;  // 0 for an intracommunicator.
  std::optional<Neighbors> neighbors{};
  std::shared_ptr<peers::Context> context{};  // Null if the checks across ranks leave it alone.

  bool is_inter() const { return remote_size != 0; }
  // The size of the group that ranks in messages refer to.
  int peer_count() const { return is_inter() ? remote_size : size; }
};

struct Communicators : HandleClass<Communicators, MPI_Comm, CommunicatorState> {
  static constexpr const char* noun = "communicator";
  static constexpr const char* null_name = "MPI_COMM_NULL";
  static MPI_Comm null() { return MPI_COMM_NULL; }
  static CommunicatorState describe(MPI_Comm comm);
  // Null if the communicator has no topology.
  static const Neighbors* neighbors(MPI_Comm comm, CommunicatorState& state);
};

struct Groups : HandleClass<Groups, MPI_Group> {
  static constexpr const char* noun = "group";
  static constexpr const char* null_name = "MPI_GROUP_NULL";
  static constexpr bool is_shared = true;
  static MPI_Group null() { return MPI_GROUP_NULL; }
  static bool is_permanent(MPI_Group group) { return group == MPI_GROUP_EMPTY; }
};

struct Operators : HandleClass<Operators, MPI_Op> {
  static constexpr const char* noun = "operation";
  static constexpr const char* null_name = "MPI_OP_NULL";
  static MPI_Op null() { return MPI_OP_NULL; }
};

struct Infos : HandleClass<Infos, MPI_Info> {
  static constexpr const char* noun = "info object";
  static constexpr const char* null_name = "MPI_INFO_NULL";
  static MPI_Info null() { return MPI_INFO_NULL; }
};

struct MessageState {
  peers::Receive* receive = nullptr;
};

struct Messages : HandleClass<Messages, MPI_Message, MessageState> {
  static constexpr const char* noun = "matched message";
  static constexpr const char* null_name = "MPI_MESSAGE_NULL";
  static MPI_Message null() { return MPI_MESSAGE_NULL; }
  static bool is_permanent(MPI_Message message) { return message == MPI_MESSAGE_NO_PROC; }
};

struct Request;
struct FileState {
  TypemapPtr filetype{};
  Request* split_collective = nullptr;  // Between its begin and its end.
  std::shared_ptr<peers::Context> context{};
};

struct Files : HandleClass<Files, MPI_File, FileState> {
  static constexpr const char* noun = "file";
  static constexpr const char* null_name = "MPI_FILE_NULL";
  static MPI_File null() { return MPI_FILE_NULL; }
};

#if MPI_VERSION >= 4 || defined(MPI_SESSION_NULL)
#define MPISAN_HAS_SESSIONS 1
struct Sessions : HandleClass<Sessions, MPI_Session> {
  static constexpr const char* noun = "session";
  static constexpr const char* null_name = "MPI_SESSION_NULL";
  static MPI_Session null() { return MPI_SESSION_NULL; }
};
#endif

}  // namespace mpisan
