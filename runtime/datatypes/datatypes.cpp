#include "runtime/datatypes/datatypes.h"

#include "runtime/datatypes/decode.h"

namespace mpisan {
namespace {

int forget(MPI_Datatype handle, int /*keyval*/, void* /*value*/, void* /*state*/) {
  while (DatatypeEntry* entry = datatype_table().find_live(handle))
    datatype_table().release(*entry, {});
  return MPI_SUCCESS;
}

int copy_nothing(MPI_Datatype /*handle*/, int /*keyval*/, void* /*state*/, void* /*value*/,
                 void* /*copy*/, int* is_copied) {
  *is_copied = 0;
  return MPI_SUCCESS;
}

// What was made unseen may be freed unseen too, and its handle then reused.
void watch_for_end(MPI_Datatype handle) {
  static const int keyval = [] {
    int created = MPI_KEYVAL_INVALID;
    PMPI_Type_create_keyval(copy_nothing, forget, &created, nullptr);
    return created;
  }();
  void* value = nullptr;
  int is_watched = 0;
  // Setting it twice would run the callback.
  PMPI_Type_get_attr(handle, keyval, static_cast<void*>(&value), &is_watched);
  if (is_watched == 0) PMPI_Type_set_attr(handle, keyval, nullptr);
}

}  // namespace

DatatypeEntry& discover_datatype(MPI_Datatype handle) {
  return datatype_table().share(handle, {}, [&] {
    DatatypeState state = decode_datatype(handle);
    if (!state.predefined) watch_for_end(handle);
    return state;
  });
}

void adopt_datatype(MPI_Datatype handle, const Origin& made) {
  datatype_table().share(handle, made, [&] { return decode_datatype(handle); });
}

}  // namespace mpisan
