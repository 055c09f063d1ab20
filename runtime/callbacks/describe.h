#pragma once

#include <span>

#include "runtime/callbacks/callback.h"
#include "runtime/callbacks/crash.h"
#include "sanitizer/report/finding.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/typemap/walk.h"

// The wording of findings about reduction callbacks.
namespace mpisan {

// The headlines of these four lack their subject, which about_callback() adds.

// Empty unless the debug information shows parameters that cannot work.
std::optional<Finding> describe_wrong_declaration(const Callback& callback);
Finding describe_changed_input(const Operand& input);
Finding describe_stray(const Operand& operand, const TaggedAccess& access);
// `operands` is empty if they are not known.
Finding describe_crash(const Callback& callback, const Crash& crash,
                       std::span<const Operand> operands);

// Names the callback, where it was registered and the reduction. `callers` led to this run.
Finding about_callback(Finding finding, const Callback& callback, const std::vector<Site>& callers);

Finding describe_misaligned(const Callback& callback, const Transfer& operand,
                            const Element& element, const Caller& caller);

}  // namespace mpisan
