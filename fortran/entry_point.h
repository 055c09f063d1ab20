#pragma once

#include <algorithm>
#include <utility>

#include "fortran/arguments.h"
#include "fortran/hidden_symbol.h"
#include "runtime/call/intercept.h"

// MPISAN_FORTRAN(recv, "bntp..s") defines mpi_recv_, which looks at its arguments and jumps to the
// library's own with the very same words. It also defines the mpi_f08 symbol, where this library
// hides something there.
#define MPISAN_FORTRAN(function, letters)                                                 \
  struct function##_entry {                                                               \
    static constexpr std::string_view signature = letters;                                \
    static constexpr std::array<const char*, 3> symbols{                                  \
        "mpi_" #function "_", "mpi_" #function "_f08_", "mpi_" #function "_f08ts_"};      \
    template <class Self>                                                                 \
    static void define() {                                                                \
      MPISAN_FORTRAN_SYMBOL(Self, Interface::implicit, "mpi_" #function "_")              \
      MPISAN_FORTRAN_SYMBOL(Self, Interface::f08, "mpi_" #function "_f08_")               \
      MPISAN_FORTRAN_SYMBOL(Self, Interface::f08_descriptors, "mpi_" #function "_f08ts_") \
    }                                                                                     \
    [[gnu::used]] static void keep() { define<function##_entry>(); }                      \
  }

#define MPISAN_FORTRAN_SYMBOL(Self, interface, name)         \
  if constexpr (hides_arguments(interface, Self::signature)) \
    asm(MPISAN_ALIAS(name, "%c0") : : "X"(&EntryPoint<Self, interface>::enter));

namespace mpisan::fortran {

enum class Interface : std::uint8_t {
  implicit,  // mpif.h and `use mpi`, which share their symbols.
  f08,
  f08_descriptors,
};

constexpr bool hides_arguments(Interface interface, std::string_view signature) {
  if (interface == Interface::f08)
    return signature.find_first_of(is_open_mpi ? "SRITy" : "y") != signature.npos;
  return interface == Interface::implicit ||
         (!is_open_mpi && signature.find('b') != signature.npos);
}

// "MPI_Recv" for "mpi_recv_".
template <std::size_t size>
constexpr std::array<char, size> c_name(std::string_view symbol) {
  std::array<char, size> name{};
  std::copy_n(symbol.begin(), size - 1, name.begin());
  for (const int capital : {0, 1, 2, 4}) name[capital] += 'A' - 'a';
  return name;
}

void inspect(Interface interface, const Arguments& arguments);

// Bindings set attributes past the C functions, since Fortran's values are not C's.
void note_attribute(const Address* words);

// `ierror` follows the arguments, and the lengths of strings follow that.
constexpr std::size_t words_in(std::string_view signature) {
  return signature.size() + 1 +
         std::count(signature.begin(), signature.end(), static_cast<char>(Letter::string));
}

template <class Function, Interface interface,
          class = std::make_index_sequence<words_in(Function::signature)>>
class EntryPoint;

template <class Function, Interface interface, std::size_t... index>
class EntryPoint<Function, interface, std::index_sequence<index...>> {
  template <std::size_t>
  using Word = Address;

 public:
  static void enter(Word<index>... words) {
    const Frame frame = MPISAN_CALLER_FRAME();
    HiddenSymbol::Route& route = symbol.route_from(frame.site);
    if constexpr (Function::signature.starts_with(".y")) {
      if (route.is_mpis) note_attribute(std::array{words...}.data());
    }
    if (is_due(route)) [[unlikely]]
      look(frame.site, frame.stack_pointer, frame.frame_pointer, words...);
    return pointer_to<decltype(enter)>(route.target)(words...);
  }

 private:
  // Declarations are slow to read, and seldom differ between calls: a site is inspected on its
  // first call, its second, its fourth and so on.
  static bool is_due(HiddenSymbol::Route& route) {
    if (interface == Interface::f08_descriptors)
      return route.is_mpis && route.has_gfortran_descriptors;
    const std::uint64_t calls = route.calls.load(std::memory_order_relaxed) + 1;
    route.calls.store(calls, std::memory_order_relaxed);
    return (calls & (calls - 1)) == 0 && route.is_mpis;
  }

  // Apart, and by value, so that enter() can leave by a jump.
  [[gnu::noinline]] static void look(Site site, Address stack_pointer, Address frame_pointer,
                                     Word<index>... words) {
    constexpr std::string_view lower = Function::symbols[0];
    static constexpr auto name = c_name<lower.size()>(lower);
    const std::array all{words...};
    inspect(interface,
            {Function::signature, all.data(), {name.data(), {site, stack_pointer, frame_pointer}}});
  }

  static inline constinit HiddenSymbol symbol{Function::symbols[static_cast<int>(interface)],
                                              HiddenSymbol::Library::mpi_binding};
};

}  // namespace mpisan::fortran
