// MPI-IO.

#include "runtime/operations/forms.h"
#include "runtime/peers/agreement.h"
#include "sanitizer/buffer/buffer.h"
#include "sanitizer/extent/extent_check.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

using namespace role;

// A view tiles the file with its filetype. I/O libraries build views of one tile, whose extent
// never matters, so it is only judged when an access is longer than that.
void check_view_extent(Call& call, const FileState& file, Offset bytes) {
  if (file.filetype == nullptr) return;
  const Transfer tiles{.region = {0, 1, file.filetype.get()},
                       .argument = "filetype",
                       .steps_by_extent = bytes > file.filetype->size};
  const Typemap* disputed = disputed_datatype(tiles);
  if (disputed == nullptr || was_reported(kind_of_dispute(*disputed), call.caller().frame.site))
    return;
  Finding finding = describe_dispute(tiles, *disputed);
  Note filetype = datatype_note(tiles.region);
  filetype.label = "file view";
  finding.notes.insert(finding.notes.begin(), filetype);
  report(finding, backtrace(call.caller().frame));
}

template <Access access>
void access_file(Operation& operation, MPI_File handle, const void* buf, Count count,
                 MPI_Datatype datatype) {
  const FileState* file = operation.call.file(handle);
  Transfer* transfer = file == nullptr
                           ? nullptr
                           : operation.add({buf, count, datatype}, access, Transfer::Role::file);
  if (transfer == nullptr) return;
  transfer->may_be_partial = access == Access::write;
  if (span_of(transfer->region)) check_view_extent(operation.call, *file, transfer->region.size());
}

template <Access access>
void access_file_at(Operation& operation, MPI_File handle, MPI_Offset offset, const void* buf,
                    Count count, MPI_Datatype datatype) {
  access_file<access>(operation, handle, buf, count, datatype);
  operation.call.count(offset, "offset");
}

// A read writes memory, and a write reads it.
constexpr auto read = access_file<Access::write>;
constexpr auto write = access_file<Access::read>;
constexpr auto read_at = access_file_at<Access::write>;
constexpr auto write_at = access_file_at<Access::read>;

template <auto describe>
struct Begin {
  static int run(Call& call, auto* next, MPI_File handle, auto... arguments) {
    Operation operation(call);
    describe(operation, handle, arguments...);
    auto* entry = Files::table.find_live(handle);
    if (entry == nullptr || entry->state.split_collective != nullptr) {
      if (entry != nullptr)
        call.object(other_objection("is called while the file has a split collective pending"));
      return next(handle, arguments...);
    }
    return run_detached(operation, &entry->state.split_collective,
                        [&] { return next(handle, arguments...); });
  }
};

struct End {
  static int run(Call& call, auto* next, MPI_File handle, auto* buf, MPI_Status* status) {
    FileState* file = call.file(handle);
    Request* request = file == nullptr ? nullptr : std::exchange(file->split_collective, nullptr);
    call.writes_statuses(status, 1);
    if (request == nullptr) {
      if (file != nullptr)
        call.object(other_objection("is called without a split collective that has begun"));
      return next(handle, buf, status);
    }
    request->loans.check_scope(call.caller());
    const int result = next(handle, buf, status);
    complete(call, *request,
             result == MPI_SUCCESS && status != MPI_STATUS_IGNORE ? status : nullptr);
    requests::destroy(request);
    return result;
  }
};

struct SetView {
  static int run(Call& call, auto* next, MPI_File handle, MPI_Offset disp, MPI_Datatype etype,
                 MPI_Datatype filetype, const char* datarep, MPI_Info info) {
    FileState* file = call.file(handle);
    if (disp != MPI_DISPLACEMENT_CURRENT) call.count(disp, "displacement");
    call.committed_datatype(etype, "etype");
    const DatatypeState* tile = call.committed_datatype(filetype, "filetype");
    Hints().before(call, info);
    const int result = next(handle, disp, etype, filetype, datarep, info);
    if (result == MPI_SUCCESS && file != nullptr)
      file->filetype = tile == nullptr ? nullptr : tile->typemap;
    return result;
  }
};

// Errors in opening and deleting go to the null file's handler.
void without_file(Call& call) { call.errors_go_to(MPI_FILE_NULL); }

// Of a file's collectives, the ranks agree only on these two: I/O libraries mix the others.
struct Open {
  static int run(Call& call, auto* next, MPI_Comm comm, auto... arguments) {
    peers::ContextPtr context;
    const auto agree_first = [&](auto... all) {
      if (!call.is_refused()) context = peers::agree_on_offspring(call, call.communicator(comm));
      return next(all...);
    };
    const int result = CheckedThen<without_file, Roles<Comm, Text, Any, Hints, New<Files>>>::run(
        call, agree_first, comm, arguments...);
    if (auto* entry =
            result == MPI_SUCCESS ? Files::table.find_live(*last_of(arguments...)) : nullptr)
      entry->state.context = context;
    return result;
  }
};

struct Closed : Freed<Files> {
  void before(Call& call, MPI_File* file) {
    Freed<Files>::before(call, file);
    if (const auto* entry = call.is_refused() ? nullptr : Files::table.find_live(*file))
      peers::agree(call, entry->state.context.get(), peers::Synchrony::none);
  }
};

using FileOrNull = OrNull<Files, File>;

}  // namespace

#define MPISAN_INTERCEPT_ACCESS(verb, suffix, describe)                 \
  MPISAN_INTERCEPT_LARGE(File_##verb##suffix, Blocking<describe>);      \
  MPISAN_INTERCEPT_LARGE(File_i##verb##suffix, Nonblocking<describe>);  \
  MPISAN_INTERCEPT_LARGE(File_##verb##suffix##_begin, Begin<describe>); \
  MPISAN_INTERCEPT(File_##verb##suffix##_end, End)

MPISAN_INTERCEPT_ACCESS(read, , read);
MPISAN_INTERCEPT_ACCESS(read, _all, read);
MPISAN_INTERCEPT_ACCESS(read, _shared, read);
MPISAN_INTERCEPT_ACCESS(read, _ordered, read);
MPISAN_INTERCEPT_ACCESS(read, _at, read_at);
MPISAN_INTERCEPT_ACCESS(read, _at_all, read_at);
MPISAN_INTERCEPT_ACCESS(write, , write);
MPISAN_INTERCEPT_ACCESS(write, _all, write);
MPISAN_INTERCEPT_ACCESS(write, _shared, write);
MPISAN_INTERCEPT_ACCESS(write, _ordered, write);
MPISAN_INTERCEPT_ACCESS(write, _at, write_at);
MPISAN_INTERCEPT_ACCESS(write, _at_all, write_at);

MPISAN_INTERCEPT(File_open, Open);
MPISAN_INTERCEPT(File_delete, CheckedThen<without_file, Roles<Text, Hints>>);
MPISAN_INTERCEPT(File_close, Roles<Closed>);
MPISAN_INTERCEPT(File_set_view, SetView);
MPISAN_INTERCEPT(File_get_view, Roles<File, Out, DatatypeOut, DatatypeOut, Text>);
MPISAN_INTERCEPT(File_set_size, Roles<File, Size>);
MPISAN_INTERCEPT(File_preallocate, Roles<File, Size>);
MPISAN_INTERCEPT(File_get_size, Roles<File, Out>);
MPISAN_INTERCEPT(File_get_group, Roles<File, New<Groups>>);
MPISAN_INTERCEPT(File_get_amode, Roles<File, Out>);
MPISAN_INTERCEPT(File_set_info, Roles<File, Hints>);
MPISAN_INTERCEPT(File_get_info, Roles<File, New<Infos>>);
MPISAN_INTERCEPT(File_seek, Roles<File, Any, Any>);
MPISAN_INTERCEPT(File_seek_shared, Roles<File, Any, Any>);
MPISAN_INTERCEPT(File_get_position, Roles<File, Out>);
MPISAN_INTERCEPT(File_get_position_shared, Roles<File, Out>);
MPISAN_INTERCEPT(File_get_byte_offset, Roles<File, Size, Out>);
MPISAN_INTERCEPT_LARGE(File_get_type_extent, Roles<File, Datatype, Out>);
MPISAN_INTERCEPT(File_set_atomicity, Roles<File, Any>);
MPISAN_INTERCEPT(File_get_atomicity, Roles<File, Out>);
MPISAN_INTERCEPT(File_sync, Roles<File>);
MPISAN_INTERCEPT(File_set_errhandler, Roles<FileOrNull, Errhandler>);
MPISAN_INTERCEPT(File_get_errhandler, Roles<FileOrNull, Out>);
MPISAN_INTERCEPT(File_call_errhandler, Roles<FileOrNull, Any>);

}  // namespace mpisan
