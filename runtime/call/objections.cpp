#include "runtime/call/objections.h"

#include <fmt/core.h>

#include <climits>

#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

std::string with_article(std::string_view noun) {
  return fmt::format("{} {}", noun.find_first_of("aeio") == 0 ? "an" : "a", noun);
}

void add_event(std::vector<Note>& notes, const char* label, const Origin& origin) {
  if (origin.site) notes.push_back({label, fmt::format("by {}", origin.function), "", origin.site});
}

// Slips give small negative numbers, and arithmetic that overflowed gives large ones.
void add_wrap_cause(std::vector<Note>& notes, Count value) {
  if (value > -100000 || value < INT_MIN) return;
  notes.push_back(
      {"cause",
       fmt::format("it has probably wrapped past 2^31: {} does not fit in a 32-bit integer",
                   static_cast<unsigned>(value))});
}

Objection unrefusable(Objection objection) {
  objection.library_may_refuse = false;
  return objection;
}

}  // namespace

Objection null_handle(const char* argument, const char* null_name) {
  return {Kind::invalid_handle,
          fmt::format("is given {} as its {}", null_name, argument),
          {{"cause", "the handle was never made on this rank, or has been freed"}}};
}

Objection garbage_handle(const char* argument, const char* noun) {
  return {Kind::invalid_handle,
          fmt::format("is given something that is no {} as its {}", noun, argument),
          {{"cause", "the variable was never set, or the arguments are in the wrong order"}}};
}

Objection stale_handle(const char* argument, const char* noun, const HandleLife& life) {
  Objection objection{
      Kind::invalid_handle,
      fmt::format("is given {} that no longer exists as its {}", with_article(noun), argument)};
  add_event(objection.notes, "made", life.made);
  add_event(objection.notes, "freed", life.freed);
  objection.notes.push_back({"cause", "a copy of the handle has outlived the object"});
  return objection;
}

Objection predefined_handle_freed(const char* noun) {
  return {Kind::invalid_handle,
          fmt::format("is given a predefined {}, which cannot be freed", noun)};
}

Objection uncommitted_datatype(const char* argument, const Typemap* type, const HandleLife& life) {
  Objection objection{Kind::invalid_handle,
                      fmt::format("is given {} that was never committed", with_article(argument))};
  if (type != nullptr)
    objection.notes.push_back({"datatype", to_text(*type), "built", life.made.site});
  objection.notes.push_back(
      {"fix", "call MPI_Type_commit on this datatype itself: committing its parts is not enough"});
  return objection;
}

Objection null_pointer(const char* argument) {
  return {Kind::invalid_argument, fmt::format("is given a null pointer as its {}", argument)};
}

Objection negative(const char* argument, Count value) {
  Objection objection{Kind::invalid_argument,
                      fmt::format("is given a negative {}, {}", argument, value)};
  add_wrap_cause(objection.notes, value);
  if (!objection.notes.empty()) {
    objection.notes.push_back(
        {"fix",
         "use the function's large-count form, or count larger elements from MPI_Type_contiguous"});
  }
  return objection;
}

Objection out_of_range(const char* argument, Count value, Count lowest, Count highest,
                       std::string_view also) {
  return {Kind::invalid_argument,
          fmt::format("is given {} as its {}", value, argument),
          {{"cause", fmt::format("it must be from {} to {}{}{}", lowest, highest,
                                 also.empty() ? "" : ", or ", also)}}};
}

Objection bad_tag(const char* argument, int tag, int largest, bool is_receive) {
  Objection objection = out_of_range(argument, tag, 0, largest, is_receive ? "MPI_ANY_TAG" : "");
  add_wrap_cause(objection.notes, tag);
  objection.notes.push_back(
      {"fix", "keep tags within the attribute MPI_TAG_UB, which may be as low as 32767"});
  return objection;
}

Objection misplaced_in_place(const char* argument) {
  return {Kind::invalid_argument,
          fmt::format("does not take MPI_IN_PLACE as its {} on this rank", argument)};
}

Objection unfit_operation(std::string_view operation, const Typemap* type) {
  return tolerated(
      {Kind::invalid_argument,
       fmt::format("applies {} to {}, for which the standard does not define it", operation,
                   type == nullptr ? "a datatype" : to_text(*type)),
       {{"fix", "choose an operation that fits the datatype, or make one with MPI_Op_create"}}});
}

Objection called_before_init() {
  return unrefusable({Kind::invalid_argument, "is called before MPI_Init"});
}

Objection called_after_finalize(Site finalized_at) {
  return unrefusable({Kind::invalid_argument,
                      "is called after MPI_Finalize",
                      {{"cause", "MPI was finalized", "", finalized_at}}});
}

Objection called_from_other_thread(std::string_view level, const Origin& initialized_by) {
  Objection objection{Kind::invalid_argument,
                      fmt::format("is called from a second thread under {}", level)};
  add_event(objection.notes, "level set", initialized_by);
  objection.notes.push_back(
      {"fix", "ask MPI_Init_thread for MPI_THREAD_SERIALIZED or MPI_THREAD_MULTIPLE"});
  return unrefusable(tolerated(objection));
}

Objection called_concurrently(const Origin& initialized_by) {
  Objection objection{Kind::invalid_argument,
                      "is called while another thread is in MPI, under MPI_THREAD_SERIALIZED"};
  add_event(objection.notes, "level set", initialized_by);
  objection.notes.push_back({"fix", "ask MPI_Init_thread for MPI_THREAD_MULTIPLE"});
  return unrefusable(tolerated(objection));
}

Objection other_objection(std::string problem, std::string fix) {
  Objection objection{Kind::invalid_argument, std::move(problem)};
  if (!fix.empty()) objection.notes.push_back({"fix", std::move(fix)});
  return objection;
}

}  // namespace mpisan
