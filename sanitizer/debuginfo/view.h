#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/debuginfo/location.h"
#include "sanitizer/debuginfo/scope.h"
#include "sanitizer/debuginfo/variable.h"

namespace mpisan {

// One declaration's idea of what the memory at an address is.
struct View {
  // From the most trustworthy to the least.
  enum class Source : std::uint8_t {
    declaration,  // The variable's own storage.
    owner,        // A std::vector, or a Fortran allocatable or assumed-shape array.
    pointer,      // A pointer, or an argument passed by reference. It may be stale.
    symbol,       // The ELF symbol, which has a size but no type.
    bystander,    // A variable out of scope, or a pointer that the optimiser has lost.
  };

  Variable variable;
  Source source = Source::pointer;
  const Scope* scope = nullptr;           // Of the frame that it starts from; null for a static.
  std::vector<std::string_view> names{};  // The identifiers in `variable.name`.
  bool is_parameter = false;
  bool is_lost = false;          // Its value is unknown: it may point here, or anywhere else.
  bool may_be_shadowed = false;  // Its stack slot may hold a temporary instead.
  bool is_in_common = false;
  bool is_in_other_unit = false;  // A static of a file that no frame is in.
};

// An array's dimensions and size in a running program.
struct ArrayShape {
  const Type* element = nullptr;
  std::vector<Dimension> dimensions;
  std::optional<Offset> size;
};
ArrayShape shape_of(const Type& type, const Evaluator& evaluator);

// Finds the pointers, containers and descriptors that lead from a variable to an address.
class ViewFinder {
 public:
  // `zone` is the heap block or the declared object that holds `address`.
  ViewFinder(Address address, Range zone, std::vector<View>& found)
      : address_(address), zone_(zone), found_(found) {}

  // `root` has the variable's name and provenance, which each view inherits.
  void search(const View& root, const Type& type, const Location& location,
              const Evaluator& evaluator);
  // The same for a Fortran dummy argument, whose location is that of the caller's variable.
  void search_dummy(const View& root, const Type& type, const Location& location,
                    const Evaluator& evaluator);

 private:
  struct Path;

  void visit(const Type& type, const Location& location, const Path& path);
  void visit_elements(const Type& element, Address first, const ArrayShape& shape,
                      const Path& path);
  void visit_pointer(const Type& type, Address target, const Path& path);
  void visit_vector(const Type& type, const Location& location, const Path& path);
  void visit_descriptor(const Type& type, const Location& location, const Path& path);
  void add_pointee(const Type& type, Address target, const Path& path);
  void add(View::Source source, Range bytes, const ArrayShape& shape, const Path& path);

  Address address_;
  Range zone_;
  std::vector<View>& found_;
  const View* root_ = nullptr;
  const Evaluator* evaluator_ = nullptr;
  int steps_left_ = 0;
};

}  // namespace mpisan
