// What the declared checks cost: in a steady loop, and at the first look-up in a large library.

#include <dlfcn.h>
#include <fmt/core.h>

#include <ctime>
#include <stdexcept>

#include "cli/process.h"
#include "sanitizer/base/files.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/declared/screen.h"
#include "sanitizer/typemap/build.h"

namespace mpisan {
namespace {

struct Particle {
  double position[3];  // NOLINT(modernize-avoid-c-arrays)
  int id;
};

bool is_screening = false;
int alarms = 0;

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Stands for an interceptor.
[[gnu::noinline]] void send(const void* buffer, Count count, const Typemap& type,
                            std::optional<Range> block) {
  const Transfer transfer{{address_of(buffer), count, &type}, address_of(buffer), "buf"};
  if (!is_screening) return;
  const DeclaredVerdict verdict =
      screen_declaration(transfer, {"MPI_Send", MPISAN_CALLER_FRAME()}, block);
  alarms += verdict.is_suspect || verdict.outgrown_object ? 1 : 0;
}

[[gnu::noinline]] void helper(const void* buffer, Count count, const Typemap& type,
                              std::optional<Range> block) {
  send(buffer, count, type, block);
  asm volatile("" : : "r"(buffer));
}

template <class T>
Range block_of(const std::vector<T>& elements) {
  return {address_of(elements.data()), address_of(elements.data() + elements.size())};
}

// The least time of many short runs, with the screen and without. `body(step, type)` must raise an
// alarm for `wrong`, which proves that it is the found variable whose cost is measured.
template <class Body>
void measure(const char* name, const Typemap& right, const Typemap* wrong, const Body& body) {
  constexpr int steps = 100'000;
  std::array<double, 2> least{1e9, 1e9};
  alarms = 0;
  for (int run = 0; run < 40; ++run) {
    is_screening = run % 2 == 1;
    const double start = cpu_seconds();
    for (int step = 0; step < steps; ++step) body(step, right);
    least[run % 2] = std::min(least[run % 2], (cpu_seconds() - start) * 1e9 / steps);
  }
  if (wrong != nullptr) body(0, *wrong);
  if (alarms != (wrong != nullptr ? 1 : 0))
    throw std::logic_error(fmt::format("{}: {} alarms", name, alarms));
  fmt::print("{:52} {:5.1f} ns a call, {:4.1f} times the bare loop\n", name, least[1] - least[0],
             least[1] / least[0]);
}

std::array<double, 4096> global_field;

void steady_loops() {
  const TypemapPtr real = make_primitive({"MPI_DOUBLE", Representation::floating, 8, 8});
  const TypemapPtr whole = make_primitive({"MPI_INT", Representation::signed_integer, 4, 4});
  const std::array<Field, 2> fields{{{3, 0, real}, {1, 24, whole}}};
  const TypemapPtr particle = make_struct(fields, {{0, sizeof(Particle)}});
  const TypemapPtr column = make_vector(1'000'000'000, 1, 2, real, {{0, 16'000'000'000 - 8}});

  measure(
      "global array, changing offset and count", *real, whole.get(),
      [](int step, const Typemap& type) __attribute__((noinline)) {
        send(&global_field[step % 2048], 1 + step % 7, type, std::nullopt);
        asm volatile("");
      });
  measure(
      "stack array", *real, whole.get(),
      [](int step, const Typemap& type) __attribute__((noinline)) {
        std::array<double, 64> local;
        local[0] = step;
        send(&local[step % 32], 8, type, std::nullopt);
      });
  measure(
      "stack array, through a void* helper", *real, whole.get(),
      [](int step, const Typemap& type) __attribute__((noinline)) {
        std::array<double, 64> local;
        local[0] = step;
        helper(&local[step % 32], 8, type, std::nullopt);
      });
  // 64 blocks of different lengths stand for a new allocation each time, without its cost.
  std::vector<std::vector<Particle>> blocks;
  for (std::size_t length = 8; length < 72; ++length) blocks.emplace_back(length);
  measure(
      "structs on the heap, new block, offset and count", *particle,
      whole.get(), [&](int step, const Typemap& type) __attribute__((noinline)) {
        const std::vector<Particle>& particles = blocks[step % 64];
        send(&particles[step % 3], 1 + step % 5, type, block_of(particles));
        asm volatile("" : : "r"(&particles));
      });
  measure(
      "the same, through a void* helper", *particle,
      whole.get(), [&](int step, const Typemap& type) __attribute__((noinline)) {
        const std::vector<Particle>& particles = blocks[step % 64];
        helper(&particles[step % 3], 1 + step % 5, type, block_of(particles));
        asm volatile("" : : "r"(&particles));
      });
  measure(
      "no variable, a vector of 10^9 blocks", *column, nullptr,
      [](int step, const Typemap& type) __attribute__((noinline)) {
        const Range unseen = Range::sized(0x100000000000 + Offset{step} * 64, type.bounds.extent);
        send(pointer_to(unseen.begin), 1, type, unseen);
        asm volatile("");
      });
}

Count status_megabytes(const std::string& field) {
  const std::string status = read_file("/proc/self/status", 1 << 16);
  return std::stol(status.substr(status.find(field + ":") + field.size() + 1)) / 1024;
}

// Not finding a global in any frame's unit is the worst case: other units are then searched.
void first_lookup(const void* buffer, const char* compiler) {
  const Count private_before = status_megabytes("RssAnon");
  const Count mapped_before = status_megabytes("RssFile");
  const double start = cpu_seconds();
  const auto variable = find_variable(address_of(buffer), std::nullopt, MPISAN_CALLER_FRAME());
  fmt::print("first look-up of '{}', {}: {:.3f} s, {} MB private, {} MB of the file mapped\n",
             variable.value().name, compiler, cpu_seconds() - start,
             status_megabytes("RssAnon") - private_before,
             status_megabytes("RssFile") - mapped_before);
}

void large_library(const char* compiler) {
  const ScratchDirectory folder;
  const auto run = [&](const Arguments& command) {
    const Outcome outcome = run_captured(command, {.directory = folder.path()});
    if (!outcome.succeeded()) throw std::runtime_error(outcome.output);
  };
  folder.write("filler.cpp", R"(#include <map>
    #include <string>
    #include <vector>
    [[gnu::used]] static int fill(std::map<std::string, std::vector<double>>& table) {
      table["key"].push_back(1);
      return table.size();
    })");
  folder.write("far.cpp", "double far_away[8];");
  folder.write("entry.cpp", R"(extern char far_away;
    extern "C" int enter(void (*look_up)(const void*, const char*), const char* compiler) {
      look_up(&far_away + 8, compiler);
      return 1;
    })");
  run({compiler, "-g", "-fPIC", "-c", "filler.cpp", "far.cpp", "entry.cpp"});
  run({"objcopy", "--dump-section", ".debug_info=info", "filler.o", "unused.o"});
  constexpr std::size_t wanted = 100'000'000;
  const std::size_t copies = wanted / read_file(folder.path() + "/info", wanted).size() + 1;
  run(Arguments{compiler, "-shared", "-o", "large.so"} + Arguments(copies, "filler.o") +
      Arguments{"far.o", "entry.o"});
  void* library = dlopen((folder.path() + "/large.so").c_str(), RTLD_NOW);
  reinterpret_cast<int (*)(decltype(&first_lookup), const char*)>(dlsym(library, "enter"))(
      first_lookup, compiler);
}

}  // namespace
}  // namespace mpisan

int main() {
  try {
    mpisan::steady_loops();
    fmt::print("\nIn a library with 100 MB of .debug_info:\n");
    for (const char* compiler : {"g++", "clang++"}) mpisan::large_library(compiler);
  } catch (const std::exception& error) {
    mpisan::refuse_to_run(error.what());
  }
}
