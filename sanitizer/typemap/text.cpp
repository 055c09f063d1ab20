#include "sanitizer/typemap/text.h"

#include <fmt/core.h>

#include <utility>

namespace mpisan {
namespace {

constexpr int deepest_shown = 6;
constexpr std::size_t longest_list = 8;
constexpr std::size_t long_enough = 200;  // Past this length, parts and list entries are elided.

std::string_view name_of(Combiner combiner) {
  switch (combiner) {
    case Combiner::indexed:
      return "indexed";
    case Combiner::hindexed:
      return "hindexed";
    case Combiner::indexed_block:
      return "indexed_block";
    default:
      return "hindexed_block";
  }
}

std::string f90_argument(int value) { return value < 0 ? "undefined" : std::to_string(value); }

class Writer {
 public:
  std::string text;

  void write(const Typemap& type) {
    if (type.recipe.combiner == Combiner::named) return add("{}", type.primitive.name);
    if (type.recipe.combiner == Combiner::pair) return add("{}", type.recipe.name);
    if (depth_ == deepest_shown || text.size() > long_enough) return add("...");
    ++depth_;
    write_constructor(type);
    --depth_;
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text += fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  template <class Item, class WriteItem>
  void write_list(const std::vector<Item>& items, const WriteItem& write_item) {
    add("{{");
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (index > 0) add(", ");
      if (index == longest_list || text.size() > long_enough) {
        add("... {} more", items.size() - index);
        break;
      }
      write_item(items[index]);
    }
    add("}}");
  }

  void write_axes(std::string_view label, const Recipe& recipe, Count Axis::*field) {
    add("{} ", label);
    write_list(recipe.axes, [&](const Axis& axis) { add("{}", axis.*field); });
    add(", ");
  }

  void write_distribution(const Axis& axis) {
    if (axis.distribution == Distribution::none) return add("none");
    add("{}", axis.distribution == Distribution::block ? "block" : "cyclic");
    if (axis.block_length > 0) add("({})", axis.block_length);
  }

  void write_array_arguments(const Recipe& recipe) {
    if (recipe.combiner == Combiner::subarray) {
      write_axes("subarray(sizes", recipe, &Axis::size);
      write_axes("subsizes", recipe, &Axis::subsize);
      write_axes("starts", recipe, &Axis::start);
    } else {
      add("darray(rank {} ", recipe.rank);
      write_axes("of", recipe, &Axis::processes);
      write_axes("sizes", recipe, &Axis::size);
      write_list(recipe.axes, [&](const Axis& axis) { write_distribution(axis); });
      add(", ");
    }
    add("{} order, ", recipe.order == Order::c ? "C" : "Fortran");
  }

  void write_slots(const Typemap& type) {
    const Offset unit = type.is_explicit() ? 1 : type.recipe.old_type->bounds.extent;
    add("{}(", name_of(type.recipe.combiner));
    write_list(type.blocks, [&](const Block& block) {
      add("{} @{}", block.length, unit == 0 ? 0 : block.displacement / unit);
    });
    add(", ");
  }

  void write_field(const Block& block) {
    if (block.length != 1) add("{} x ", block.length);
    write(*block.child);
    add(" @{}", block.displacement);
  }

  void write_constructor(const Typemap& type) {
    const Recipe& recipe = type.recipe;
    switch (recipe.combiner) {
      case Combiner::f90_integer:
        return add("f90_integer({})", recipe.range);
      case Combiner::f90_real:
      case Combiner::f90_complex:
        return add("f90_{}({}, {})", recipe.combiner == Combiner::f90_real ? "real" : "complex",
                   f90_argument(recipe.precision), f90_argument(recipe.range));
      case Combiner::structure:
        add("struct");
        return write_list(type.blocks, [&](const Block& block) { write_field(block); });
      case Combiner::resized:
        add("resized(");
        write(*recipe.old_type);
        return add(", {}, {})", recipe.lower_bound, recipe.extent);
      case Combiner::named:
      case Combiner::pair:
      case Combiner::layer:
        return add("part of an array");
      case Combiner::dup:
        add("dup(");
        break;
      case Combiner::contiguous:
        add("contiguous({}, ", recipe.count);
        break;
      case Combiner::vector:
      case Combiner::hvector:
        add("{}({}, {}, {}, ", recipe.combiner == Combiner::vector ? "vector" : "hvector",
            recipe.count, recipe.block_length, recipe.stride);
        break;
      case Combiner::indexed:
      case Combiner::hindexed:
      case Combiner::indexed_block:
      case Combiner::hindexed_block:
        write_slots(type);
        break;
      case Combiner::subarray:
      case Combiner::darray:
        write_array_arguments(recipe);
        break;
    }
    write(*recipe.old_type);
    add(")");
  }

  int depth_ = 0;
};

}  // namespace

std::string to_text(const Typemap& type) {
  Writer writer;
  writer.write(type);
  return std::move(writer.text);
}

}  // namespace mpisan
