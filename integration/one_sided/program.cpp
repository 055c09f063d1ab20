#include "integration/one_sided/program.h"

#include <fmt/core.h>

#include <array>
#include <random>

namespace mpisan::testing {
namespace {

using Kind = Step::Kind;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {
    program_.style = static_cast<Style>(seed % 4);
    is_sociable_ = below(2) == 0;
  }

  Program run() {
    for (int epoch = 1 + below(2); epoch > 0; --epoch) {
      if (program_.style == Style::fence) fenced();
      if (program_.style == Style::lock) locked();
      if (program_.style == Style::lock_all) all_locked();
      if (program_.style == Style::post_start) posted();
    }
    return program_;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  void add(Kind kind, int rank = 0, int peer = 0) { program_.steps.push_back({kind, rank, peer}); }

  // Rank 0 is the usual target, so that accesses meet.
  int any_target() { return below(3) == 0 ? below(ranks) : 0; }

  void remote_access(int rank, int target) {
    constexpr std::array kinds{Kind::put, Kind::put, Kind::get, Kind::get,
                               Kind::sum, Kind::sum, Kind::max, Kind::atomic_get};
    Step step{kinds.at(below(kinds.size())), rank, target};
    const bool is_atomic = step.kind >= Kind::sum;
    step.element_size = is_atomic ? (below(6) == 0 ? 2 : 4) : (below(2) == 0 ? 1 : 4);
    step.length = 1 + below(2);
    step.blocks = 1 + below(3);
    step.stride = step.length + below(3);
    const int elements = (step.blocks - 1) * step.stride + step.length;
    step.offset = below(window_bytes / step.element_size - elements + 1) * step.element_size;
    program_.steps.push_back(step);
  }

  void local_access(int rank) {
    program_.steps.push_back(
        {below(2) == 0 ? Kind::load : Kind::store, rank, rank, below(window_bytes)});
  }

  void maybe_talk(bool may_use_barrier = true) {
    if (!is_sociable_ || below(2) == 0) return;
    const int from = below(ranks);
    if (may_use_barrier && below(4) == 0) return add(Kind::barrier);
    add(Kind::message, from, (from + 1 + below(ranks - 1)) % ranks);
  }

  void fenced() {
    add(Kind::fence);
    for (int left = 3 + below(5); left > 0; --left) {
      below(3) == 0 ? local_access(any_target()) : remote_access(below(ranks), any_target());
      maybe_talk();
    }
    add(Kind::fence);
  }

  // No rank waits for another while it holds a lock.
  void locked() {
    for (int left = 2 + below(4); left > 0; --left) {
      const int rank = below(ranks);
      const int target = any_target();
      add(below(3) == 0 ? Kind::lock_exclusive : Kind::lock_shared, rank, target);
      for (int accesses = 1 + below(2); accesses > 0; --accesses) {
        rank == target&& below(2) == 0 ? local_access(rank) : remote_access(rank, target);
        if (below(2) == 0) add(Kind::flush, rank, target);
      }
      add(Kind::unlock, rank, target);
      maybe_talk();
    }
  }

  void all_locked() {
    add(Kind::lock_all);
    for (int left = 3 + below(5); left > 0; --left) {
      const int rank = below(ranks);
      const int target = any_target();
      below(5) == 0 ? local_access(target) : remote_access(rank, target);
      if (below(4) != 0) add(below(4) == 0 ? Kind::flush_local : Kind::flush, rank, target);
      maybe_talk();
    }
    add(Kind::unlock_all);
  }

  void posted() {
    std::array<int, ranks> targets{};
    std::array<int, ranks> origins{};
    for (int rank = 0; rank < ranks; ++rank) {
      targets.at(rank) = below(1 << ranks) | 1;
      for (int target = 0; target < ranks; ++target)
        origins.at(target) |= (targets.at(rank) >> target & 1) << rank;
    }
    for (int rank = 0; rank < ranks; ++rank) add(Kind::post, rank, origins.at(rank));
    // The access epochs come one after another, so that messages can order them.
    for (int turn = 0, first = below(ranks); turn < ranks; ++turn) {
      const int rank = (first + turn) % ranks;
      add(Kind::start, rank, targets.at(rank));
      for (int left = 1 + below(2); left > 0; --left) {
        const int target = any_target();
        remote_access(rank, (targets.at(rank) >> target & 1) != 0 ? target : 0);
        if (below(3) == 0) local_access(any_target());
      }
      add(Kind::complete, rank, targets.at(rank));
      maybe_talk();
    }
    for (int rank = 0; rank < ranks; ++rank) add(Kind::wait, rank, origins.at(rank));
  }

  std::mt19937 random_;
  Program program_;
  bool is_sociable_ = false;
};

std::string remote_text(const Step& step, std::size_t index) {
  const char* type = step.element_size == 1   ? "MPI_BYTE"
                     : step.element_size == 2 ? "MPI_SHORT"
                                              : "MPI_INT";
  const std::string own =
      fmt::format("buffers[{}], {}, {}", index, step.blocks * step.length, type);
  const std::string target = fmt::format("{}, {}, 1, vector({}, {}, {}, {})", step.peer,
                                         step.offset, step.blocks, step.length, step.stride, type);
  switch (step.kind) {
    case Kind::put:
      return fmt::format("MPI_Put({}, {}, win);", own, target);
    case Kind::get:
      return fmt::format("MPI_Get({}, {}, win);", own, target);
    case Kind::atomic_get:
      return fmt::format("MPI_Get_accumulate(0, 0, {}, {}, {}, MPI_NO_OP, win);", type, own,
                         target);
    default:
      return fmt::format("MPI_Accumulate({}, {}, {}, win);", own, target,
                         step.kind == Kind::sum ? "MPI_SUM" : "MPI_MAX");
  }
}

std::string text_of(const Step& step, std::size_t index) {
  // {0} is the peer, and {1} the offset.
  constexpr std::array patterns{"sink = base[{1}];",
                                "base[{1}] = sink + 1;",
                                "",
                                "",
                                "",
                                "",
                                "",
                                "MPI_Win_fence(0, win);",
                                "MPI_Barrier(MPI_COMM_WORLD);",
                                "MPI_Win_lock_all(0, win);",
                                "MPI_Win_unlock_all(win);",
                                "MPI_Send(0, 0, MPI_INT, {0}, 0, MPI_COMM_WORLD);",
                                "MPI_Win_lock(MPI_LOCK_SHARED, {0}, 0, win);",
                                "MPI_Win_lock(MPI_LOCK_EXCLUSIVE, {0}, 0, win);",
                                "MPI_Win_unlock({0}, win);",
                                "MPI_Win_flush({0}, win);",
                                "MPI_Win_flush_local({0}, win);",
                                "MPI_Win_post(groups[{0}], 0, win);",
                                "MPI_Win_start(groups[{0}], 0, win);",
                                "MPI_Win_complete(win);",
                                "MPI_Win_wait(win);"};
  std::string text = step.is_access() && !step.is_local()
                         ? remote_text(step, index)
                         : fmt::format(fmt::runtime(patterns.at(static_cast<int>(step.kind))),
                                       step.peer, step.offset);
  if (step.kind >= Kind::fence && step.kind <= Kind::unlock_all) return text;
  text = fmt::format("if (rank == {}) {}", step.rank, text);
  if (step.kind != Kind::message) return text;
  return text + fmt::format(" if (rank == {}) receive({});", step.peer, step.rank);
}

constexpr const char* prelude = R"(#include <mpi.h>
static int rank, type_count;
static volatile char sink;
static _Alignas(8) char buffers[LINES][32];
static MPI_Group groups[1 << RANKS];
static MPI_Datatype types[LINES];
static char* base;
static MPI_Win win;

static MPI_Datatype vector(int blocks, int length, int stride, MPI_Datatype element) {
  MPI_Type_vector(blocks, length, stride, element, &types[type_count]);
  MPI_Type_commit(&types[type_count]);
  return types[type_count++];
}
static void receive(int from) {
  MPI_Recv(0, 0, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
static void run(void (*program)(void)) {
  MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
  for (int byte = 0; byte < BYTES; byte++) base[byte] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  program();
  MPI_Win_free(&win);
  while (type_count > 0) MPI_Type_free(&types[--type_count]);
}
static void run_all(void);

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  for (int bits = 0; bits < 1 << RANKS; bits++) {
    int members[RANKS], size = 0;
    for (int each = 0; each < RANKS; each++)
      if (bits >> each & 1) members[size++] = each;
    MPI_Group_incl(world, size, members, &groups[bits]);
  }
  run_all();
  if (rank == 0) puts("all have run");
  return MPI_Finalize();
}
)";

}  // namespace

Program generate(unsigned seed) { return Generator(seed).run(); }

std::string to_c(const std::vector<Program>& programs) {
  std::string text =
      fmt::format("#include <stdio.h>\nenum {{ RANKS = {}, BYTES = {}, LINES = {} }};\n{}", ranks,
                  window_bytes, lines_each, prelude);
  std::string calls;
  for (std::size_t number = 0; number < programs.size(); ++number) {
    text += fmt::format("static void program{}(void) {{\n#line {} \"steps.c\"\n", number,
                        number * lines_each + 1);
    const std::vector<Step>& steps = programs[number].steps;
    for (std::size_t index = 0; index < steps.size(); ++index)
      text += text_of(steps[index], index) + '\n';
    text += "}\n";
    calls += fmt::format("run(program{});\n", number);
  }
  return text + "static void run_all(void) {\n" + calls + "}\n";
}

}  // namespace mpisan::testing
