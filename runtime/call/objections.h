#pragma once

#include <string>
#include <string_view>

#include "runtime/handles/handle_table.h"
#include "sanitizer/report/finding.h"

// What can be wrong with a call's handles and arguments, and the wording for it.
namespace mpisan {

struct Objection {
  Kind kind = Kind::invalid_argument;
  std::string problem;  // Follows the function's name: "is given a count of -1".
  std::vector<Note> notes{};
  // The library would end the job or crash, so there is no going on.
  bool is_fatal = true;
  // The library may notice it too, and return an error that the program handles.
  bool library_may_refuse = true;
};

Objection null_handle(const char* argument, const char* null_name);
Objection garbage_handle(const char* argument, const char* noun);
Objection stale_handle(const char* argument, const char* noun, const HandleLife& life);
Objection predefined_handle_freed(const char* noun);
Objection uncommitted_datatype(const char* argument, const Typemap* type, const HandleLife& life);

Objection null_pointer(const char* argument);
Objection negative(const char* argument, Count value);
// `lowest` and `highest` are legal, and so is what `also` names.
Objection out_of_range(const char* argument, Count value, Count lowest, Count highest,
                       std::string_view also = {});
Objection bad_tag(const char* argument, int tag, int largest, bool is_receive);
Objection misplaced_in_place(const char* argument);
Objection unfit_operation(std::string_view operation, const Typemap* type);

Objection called_before_init();
Objection called_after_finalize(Site finalized_at);
Objection called_from_other_thread(std::string_view level, const Origin& initialized_by);
Objection called_concurrently(const Origin& initialized_by);

// For a rule that only one function has.
Objection other_objection(std::string problem, std::string fix = {});

// The same, where the library is known to let the program go on.
inline Objection tolerated(Objection objection) {
  objection.is_fatal = false;
  return objection;
}

}  // namespace mpisan
