#include "runtime/callbacks/guarded_run.h"

#include "runtime/call/call.h"
#include "runtime/callbacks/crash.h"
#include "runtime/callbacks/describe.h"
#include "runtime/callbacks/slack.h"
#include "sanitizer/loans/checksum.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

// Later runs are compared before and after only every other time: one pass for each run.
constexpr std::uint64_t runs_always_compared = 64;

void forward(const Callback& callback, const CallbackArguments& given) {
  using Function = void(Address, Address, Address, Address, Address, Address, Address);
  pointer_to<Function>(callback.function)(given.invec, given.inoutvec, given.length, given.datatype,
                                          given.more[0], given.more[1], given.more[2]);
}

Count length_of(Convention convention, Address given) {
  switch (convention) {
    case Convention::large_count:
      return *pointer_to<MPI_Count>(given);
    case Convention::cxx_binding:
      return static_cast<int>(given);
    case Convention::extra_state:
      return given;
    default:
      return *pointer_to<int>(given);
  }
}

MPI_Datatype datatype_of(Convention convention, Address given) {
  switch (convention) {
    case Convention::fortran:
      return PMPI_Type_f2c(*pointer_to<MPI_Fint>(given));
    case Convention::cxx_binding:  // The handle follows the pointer to the virtual table.
      return *pointer_to<MPI_Datatype>(given + Offset{sizeof(void*)});
    case Convention::extra_state:
      return handle_from_key<MPI_Datatype>(given);
    default:
      return *pointer_to<MPI_Datatype>(given);
  }
}

class InReduction {
 public:
  InReduction() : was_(std::exchange(this_thread.in_reduction, true)) {}
  ~InReduction() { this_thread.in_reduction = was_; }
  InReduction(const InReduction&) = delete;
  InReduction& operator=(const InReduction&) = delete;

 private:
  bool was_;
};

class GuardedRun {
 public:
  GuardedRun(Callback& callback, const CallbackArguments& arguments, const Frame& library)
      : callback_(callback), arguments_(arguments), library_(library) {}

  void run() {
    const std::uint64_t number = callback_.runs.load(std::memory_order_relaxed);
    callback_.runs.store(number + 1, std::memory_order_relaxed);
    if (number == 0) [[unlikely]]
      check_declaration();
    const bool compares = number < runs_always_compared || number % 2 == 0;
    if ((!compares && !shadow().owns_allocator()) || !find_operands()) return call();
    if (shadow().tracks_definedness()) {
      report_logged_accesses(library_);
      // What the program sent has been checked, and some transports write behind memcheck's back.
      for (const Operand& operand : operands_)
        shadow().define(operand.region, operand.region.size());
    }
    if (compares) return compare_around_call(number / 2 % 2 == 0);
    watch_call();
  }

 private:
  // False if the datatype has been freed meanwhile, or the memory may be a device's.
  bool find_operands() {
    const Count length = length_of(callback_.convention, arguments_.length);
    const DatatypeEntry* entry =
        datatype_table().find_live(datatype_of(callback_.convention, arguments_.datatype));
    const Typemap* type = entry == nullptr ? nullptr : entry->state.typemap.get();
    if (type == nullptr || type->size == 0 || length <= 0) return false;
    if (!entry->state.predefined) typemap_ = entry->state.typemap;
    return is_placed_ = place(operands_[0], "invec", {arguments_.invec, length, type}) &&
                        place(operands_[1], "inoutvec", {arguments_.inoutvec, length, type});
  }

  bool place(Operand& operand, const char* name, const Region& region) const {
    const std::optional<Range> span = span_of(region);
    const auto place = span ? place_of(span->begin, library_.stack_pointer) : std::nullopt;
    if (!place || place->may_be_device || !place->bytes.contains(*span)) return false;
    operand = {name, region, *span, place->storage == Storage::heap ? place->bytes : Range{}};
    return true;
  }

  // The marks take turns at being the larger, so that a maximum and a minimum both show.
  void compare_around_call(bool is_input_larger) {
    const auto& input = operands_[0];
    const auto& output = operands_[1];
    const MarkedSlack after_input(input, is_input_larger ? 0x45 : 0x41);
    const MarkedSlack after_output(output, 0x43);
    const std::uint64_t before = checksum(input.region);
    watch_call();
    if (checksum(input.region) != before && !input.span.overlaps(output.span)) [[unlikely]]
      report_at_header([&] { return describe_changed_input(input); });
    if (const Range bytes = after_output.overwritten(); !bytes.empty()) [[unlikely]]
      report_at_header([&] { return describe_stray(output, {bytes, Access::write}); });
  }

  void watch_call() {
    const std::array zones{operands_[0].surroundings(), operands_[1].surroundings()};
    shadow().divert_faults(
        zones, [&] { call(); },
        [&](const TaggedAccess& access, const std::vector<Site>& stack) {
          const Operand* operand = operand_near(access.bytes.begin);
          if (operand == nullptr) return false;
          const Site earlier{callback_.stray_site};
          if (earlier && was_reported(Kind::user_op_misuse, earlier)) return true;
          callback_.stray_site = stack.front().return_address;
          report_in(describe_stray(*operand, access), stack);
          return true;
        });
  }

  void call() {
    const InReduction in_reduction;
    const BackInProgram back;
    run_catching_crashes([&] { forward(callback_, arguments_); }, arguments_.invec,
                         arguments_.inoutvec, [&](const Crash& crash) { report_crash(crash); });
  }

  const Operand* operand_near(Address address) const {
    const Operand* nearest = nullptr;
    // Running off the end is likelier than starting too early.
    const auto distance = [&](const Operand& operand) {
      return std::max(address - operand.span.end, 4 * (operand.span.begin - address));
    };
    for (const Operand& operand : operands_) {
      if (operand.surroundings().contains(address) &&
          (nearest == nullptr || distance(operand) < distance(*nearest)))
        nearest = &operand;
    }
    return nearest;
  }

  [[gnu::cold]] void check_declaration() const {
    if (auto finding = describe_wrong_declaration(callback_))
      report_at_header([&] { return *finding; });
  }

  [[gnu::cold]] void report_crash(const Crash& crash) {
    const bool has_operands = is_placed_ || find_operands();
    report_in(describe_crash(callback_, crash,
                             has_operands ? std::span(operands_) : std::span<Operand>()),
              crash.stack);
  }

  [[gnu::cold]] void report_at_header(FunctionRef<Finding()> describe) const {
    if (was_reported(Kind::user_op_misuse, callback_.header())) return;
    std::vector<Site> stack = backtrace(library_);
    stack.insert(stack.begin(), callback_.header());
    report_in(describe(), stack);
  }

  [[gnu::cold]] void report_in(Finding finding, const std::vector<Site>& stack) const {
    report(about_callback(std::move(finding), callback_, backtrace(library_)), stack);
  }

  Callback& callback_;
  const CallbackArguments& arguments_;
  Frame library_;
  std::array<Operand, 2> operands_;
  TypemapPtr typemap_;  // Another thread may free the datatype.
  bool is_placed_ = false;
};

}  // namespace

void run_guarded(Callback& callback, const CallbackArguments& arguments) {
  // Our locks do not reckon with the library's own progress threads.
  if (!this_thread.calls_mpi) return forward(callback, arguments);
  const OutsideProgram outside;
  GuardedRun(callback, arguments, MPISAN_CALLER_FRAME()).run();
}

}  // namespace mpisan
