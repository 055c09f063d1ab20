#include "tests/datatypes/library.h"

#include <array>
#include <boost/test/unit_test.hpp>

namespace mpisan::samples {
namespace {

struct Session {
  Session() { MPI_Init(nullptr, nullptr); }
  ~Session() { MPI_Finalize(); }
};
BOOST_TEST_GLOBAL_FIXTURE(Session);

#define MPISAN_CONSTRUCTORS(Name, suffix)                                          \
  struct Name {                                                                    \
    static constexpr auto contiguous = MPI_Type_contiguous##suffix;                \
    static constexpr auto vector = MPI_Type_vector##suffix;                        \
    static constexpr auto hvector = MPI_Type_create_hvector##suffix;               \
    static constexpr auto indexed = MPI_Type_indexed##suffix;                      \
    static constexpr auto hindexed = MPI_Type_create_hindexed##suffix;             \
    static constexpr auto indexed_block = MPI_Type_create_indexed_block##suffix;   \
    static constexpr auto hindexed_block = MPI_Type_create_hindexed_block##suffix; \
    static constexpr auto structure = MPI_Type_create_struct##suffix;              \
    static constexpr auto subarray = MPI_Type_create_subarray##suffix;             \
    static constexpr auto darray = MPI_Type_create_darray##suffix;                 \
    static constexpr auto resized = MPI_Type_create_resized##suffix;               \
  }

MPISAN_CONSTRUCTORS(Plain, );
#if MPI_VERSION >= 4
MPISAN_CONSTRUCTORS(Large, _c);
#endif

MPI_Datatype random_predefined(Dice& dice, bool wild) {
  // MPICH packs only the ten bytes of a long double that mean something.
  if (wild && dice.one_in(8)) return dice.one_in(2) ? MPI_LONG_DOUBLE : MPI_REAL16;
  MPI_Datatype f90 = MPI_DATATYPE_NULL;
  MPI_Type_create_f90_real(10, 20, &f90);
  const std::array types{MPI_CHAR,           MPI_SHORT,      MPI_INT,       MPI_DOUBLE, MPI_COMPLEX,
                         MPI_DOUBLE_COMPLEX, MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_2INT,   f90};
  return types[dice.roll(0, types.size() - 1)];
}

// Draws the arguments of one constructor.
template <class Number, class Displacement, class Constructors>
struct Draw {
  Workshop& workshop;
  Dice& dice;
  int depth;
  bool wild;

  int count() const { return wild && dice.one_in(8) ? 0 : dice.roll(1, 3); }
  MPI_Datatype part() const { return workshop.random(dice, depth - 1, wild); }

  template <class T>
  std::vector<T> rolls(int low, int high) const {
    std::vector<T> numbers(3);
    for (T& number : numbers) number = dice.roll(low, high);
    return numbers;
  }

  MPI_Datatype strided(MPI_Datatype old) const {
    const int repeats = count();
    const int length = count();
    const bool in_bytes = dice.one_in(2);
    int stride = in_bytes ? dice.roll(-20, 60) : dice.roll(-3, 5);
    if (!wild && stride == -1) stride = -2;
    return in_bytes ? workshop.make(Constructors::hvector, repeats, length, stride, old)
                    : workshop.make(Constructors::vector, repeats, length, stride, old);
  }

  MPI_Datatype listed(MPI_Datatype old) const {
    const int blocks = count();
    std::vector<Number> lengths = rolls<Number>(0, 2);
    lengths[0] = count();
    const std::vector<Number> places = rolls<Number>(-3, 8);
    const std::vector<Displacement> bytes = rolls<Displacement>(-20, 80);
    switch (dice.roll(0, 6)) {
      case 0:
        return workshop.make(Constructors::indexed, blocks, lengths.data(), places.data(), old);
      case 1:
        return workshop.make(Constructors::hindexed, blocks, lengths.data(), bytes.data(), old);
      case 2:
        return workshop.make(Constructors::indexed_block, blocks, lengths[0], places.data(), old);
      case 3:
        return workshop.make(Constructors::hindexed_block, blocks, lengths[0], bytes.data(), old);
      default:
        const std::array types{old, part(), part()};
        return workshop.make(Constructors::structure, blocks, lengths.data(), bytes.data(),
                             types.data());
    }
  }

  MPI_Datatype array(MPI_Datatype old) const {
    const int rank = dice.roll(1, depth == 1 ? 3 : 1);
    const int order = dice.one_in(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    const std::vector<Number> sizes = rolls<Number>(wild ? 4 : 6, 9);
    if (dice.one_in(2)) {
      const std::vector<Number> subsizes = rolls<Number>(1, 2);
      const std::vector<Number> starts = rolls<Number>(0, 2);
      return workshop.make(Constructors::subarray, rank, sizes.data(), subsizes.data(),
                           starts.data(), order, old);
    }
    const std::array kinds{MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_NONE};
    std::array<int, 3> distributions{};
    std::array<int, 3> arguments{};
    std::array<int, 3> processes{};
    int size = 1;
    for (int axis = 0; axis < rank; ++axis) {
      const int kind = dice.roll(0, 2);
      distributions[axis] = kinds[kind];
      arguments[axis] = kind == 0 ? dice.roll(1, 3) : 5;
      if (kind == 2 || dice.one_in(3)) arguments[axis] = MPI_DISTRIBUTE_DFLT_DARG;
      processes[axis] = kind == 2 ? 1 : dice.roll(2, wild ? 3 : 2);
      size *= processes[axis];
    }
    return workshop.make(Constructors::darray, size, dice.roll(0, size - 1), rank, sizes.data(),
                         distributions.data(), arguments.data(), processes.data(), order, old);
  }

  MPI_Datatype any() const {
    MPI_Datatype old = part();
    switch (dice.roll(0, 9)) {
      case 0:
        return workshop.make(MPI_Type_dup, old);
      case 1:
        return workshop.make(Constructors::contiguous, count(), old);
      case 2: {
        const int lower_bound = dice.roll(-8, 8);
        return workshop.make(Constructors::resized, old, lower_bound,
                             2 * dice.roll(wild ? -8 : 1, 20));
      }
      case 3:
      case 4:
        return strided(old);
      case 5:
        return array(typemap_of(old).size > 0 ? old : MPI_INT);  // Open MPI refuses empty ones.
      default:
        return listed(old);
    }
  }
};

}  // namespace

Workshop::~Workshop() {
  for (MPI_Datatype& type : made_) MPI_Type_free(&type);
}

MPI_Datatype Workshop::structure(const std::vector<Member>& members) {
  std::vector<int> lengths;
  std::vector<MPI_Aint> displacements;
  std::vector<MPI_Datatype> types;
  for (const Member& member : members) {
    lengths.push_back(member.length);
    displacements.push_back(member.displacement);
    types.push_back(member.type);
  }
  return make(MPI_Type_create_struct, static_cast<int>(members.size()), lengths.data(),
              displacements.data(), types.data());
}

MPI_Datatype Workshop::resized(MPI_Datatype type, MPI_Aint extent) {
  return make(MPI_Type_create_resized, type, 0, extent);
}

MPI_Datatype Workshop::random(Dice& dice, int depth, bool wild) {
  if (depth == 0 || dice.one_in(6)) return random_predefined(dice, wild);
#if MPI_VERSION >= 4
  if (dice.one_in(2)) return Draw<MPI_Count, MPI_Count, Large>{*this, dice, depth, wild}.any();
#endif
  return Draw<int, MPI_Aint, Plain>{*this, dice, depth, wild}.any();
}

}  // namespace mpisan::samples
