#include "sanitizer/stack/stack.h"

#include <utility>

#include "sanitizer/process/peek.h"
#include "sanitizer/stack/activation.h"
#include "sanitizer/stack/bindings.h"
#include "sanitizer/stack/python.h"
#include "sanitizer/stack/step.h"

namespace mpisan {
namespace {

constexpr std::size_t max_backtrace = 128;
constexpr int max_binding_frames = 64;

std::optional<Address> cfa_of(const Frame& frame, const Step& step) {
  if (const std::optional<Address> cfa = step.cfa.in(frame, 0))
    return step.cfa_is_stored ? peek_word(*cfa) : cfa;
  const std::optional<Frame> caller = machine::unwind(frame);
  return caller ? std::optional{caller->stack_pointer} : std::nullopt;
}

std::optional<Address> saved_at(Step::Place place, const Frame& frame, Address cfa) {
  const std::optional<Address> slot = place.in(frame, cfa);
  return slot ? peek_word(*slot) : std::nullopt;
}

// Every call from Fortran takes this step, and a frame of fixed size needs only plain loads.
bool leave_binding(Frame& frame) {
  using Base = Step::Place::Base;
  const Step& step = step_at(frame.site);
  if (step.cfa.base != Base::stack_pointer || step.cfa_is_stored ||
      step.return_address.base != Base::cfa) {
    const std::optional<Frame> caller = mpisan::caller_of(frame);
    frame = caller.value_or(frame);
    return caller.has_value();
  }
  frame.stack_pointer += step.cfa.offset;
  frame.site = {load_word(frame.stack_pointer + step.return_address.offset)};
  if (step.preserved[0].base == Base::cfa)
    frame.frame_pointer = load_word(frame.stack_pointer + step.preserved[0].offset);
  return true;
}

[[gnu::noinline]] Frame with_python_line(Frame frame) {
  if (const Site line = python_site()) frame.site = line;
  return frame;
}

Activation activation_of(const Frame& frame) {
  Activation activation{frame, cfa_of(frame, step_at(frame.site)), {}};
  activation.preserved[0] = frame.frame_pointer;
  return activation;
}

std::optional<Activation> caller_of(const Activation& callee) {
  const std::optional<Frame> frame = mpisan::caller_of(callee.frame);
  if (!frame) return std::nullopt;
  Activation caller = activation_of(*frame);
  const Step& step = step_at(callee.frame.site);
  for (std::size_t index = 1; index < step.preserved.size(); ++index)
    caller.preserved[index] =
        step.preserved[index].base == Step::Place::Base::unchanged
            ? callee.preserved[index]
            : saved_at(step.preserved[index], callee.frame, frame->stack_pointer);
  return caller;
}

// The registers of `frame` are scattered over the frames that it called, down to `innermost`.
Activation recover_registers(const Frame& frame, const machine::Snapshot& innermost) {
  std::optional<Activation> current = activation_of(
      {Site{innermost.program_counter}, innermost.stack_pointer, innermost.preserved_values[0]});
  std::copy(innermost.preserved_values.begin(), innermost.preserved_values.end(),
            current->preserved.begin());
  while (current && current->frame.stack_pointer < frame.stack_pointer)
    current = caller_of(*current);
  const bool arrived = current && current->frame.stack_pointer == frame.stack_pointer &&
                       current->frame.site == frame.site;
  return arrived ? *current : activation_of(frame);
}

}  // namespace

std::optional<Frame> caller_of(const Frame& frame) {
  const Step& step = step_at(frame.site);
  if (step.cfa.base == Step::Place::Base::unknown) return machine::unwind(frame);
  const std::optional<Address> cfa = cfa_of(frame, step);
  // Stacks grow down, but a signal handler may have one of its own.
  if (!cfa || (*cfa <= frame.stack_pointer && !step.is_signal_frame)) return std::nullopt;
  const std::optional<Address> resume = saved_at(step.return_address, frame, *cfa);
  if (!resume || *resume == 0) return std::nullopt;
  const Address frame_pointer = step.preserved[0].base == Step::Place::Base::unchanged
                                    ? frame.frame_pointer
                                    : saved_at(step.preserved[0], frame, *cfa).value_or(0);
  // A site lies just after its instruction, and a signal resumes just before its own.
  return Frame{Site{*resume + (step.is_signal_frame ? 1 : 0)}, *cfa, frame_pointer};
}

Address return_address_slot(const Frame& frame, Address cfa) {
  return step_at(frame.site).return_address.in(frame, cfa).value_or(0);
}

UserFrame user_frame(const Frame& frame) {
  const Binding binding = binding_at(frame.site);
  if (binding == Binding::none) return {frame, false};
  if (binding == Binding::python) return {with_python_line(frame), true};
  Frame current = frame;
  for (int depth = 0; depth < max_binding_frames && leave_binding(current); ++depth)
    if (binding_at(current.site) == Binding::none) return {current, true};
  return {frame, true};
}

std::vector<Site> backtrace(const Frame& frame) {
  if (python_line_at(frame.site) != nullptr) {
    std::vector<Site> lines = python_stack(max_backtrace);
    return !lines.empty() && lines[0] == frame.site ? lines : std::vector{frame.site};
  }
  std::vector<Site> sites;
  for (std::optional<Frame> current = frame; current && sites.size() < max_backtrace;
       current = caller_of(*current))
    sites.push_back(current->site);
  return sites;
}

std::optional<Address> Activation::register_value(std::uint64_t dwarf_number) const {
  if (std::cmp_equal(dwarf_number, machine::stack_pointer)) return frame.stack_pointer;
  for (std::size_t index = 0; index < preserved.size(); ++index)
    if (std::cmp_equal(dwarf_number, machine::preserved[index])) return preserved[index];
  return std::nullopt;
}

void for_each_activation(const Frame& first, FunctionRef<bool(const Activation&)> visit) {
  std::optional<Activation> current;
  machine::with_snapshot(
      [&](const machine::Snapshot& innermost) { current = recover_registers(first, innermost); });
  for (std::size_t depth = 0; depth < max_backtrace && current && visit(*current); ++depth)
    current = caller_of(*current);
}

}  // namespace mpisan
