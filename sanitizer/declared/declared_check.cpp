// Puts a disagreement into words.

#include "sanitizer/declared/declared_check.h"

#include <fmt/core.h>

#include <cstdlib>

#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/fortran_call.h"
#include "sanitizer/debuginfo/notation.h"
#include "sanitizer/declared/disagreement.h"
#include "sanitizer/declared/mpi_names.h"
#include "sanitizer/declared/picture.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Cause = Disagreement::Cause;
using TypeKind = DeclaredType::Kind;

std::string distance_text(Offset late_by) {
  return bytes_text(std::abs(late_by)) + (late_by > 0 ? " late" : " early");
}

std::string meaning_of(const Primitive& primitive) {
  // In the order of Representation.
  constexpr std::array words{"plain byte",  "character",      "signed integer", "unsigned integer",
                             "real number", "complex number", "logical"};
  return fmt::format("{} of {}", words.at(static_cast<std::size_t>(primitive.representation)),
                     bytes_text(primitive.size));
}

std::string meaning_of(const DeclaredType& type) {
  const auto like = [&](Representation representation) {
    return meaning_of(Primitive{"", representation, type.size});
  };
  if (type.kind == TypeKind::character) return like(Representation::character);
  if (type.kind == TypeKind::signed_integer) return like(Representation::signed_integer);
  if (type.kind == TypeKind::unsigned_integer) return like(Representation::unsigned_integer);
  if (type.kind == TypeKind::floating) return like(Representation::floating);
  if (type.kind == TypeKind::complex) return like(Representation::complex);
  if (type.kind == TypeKind::logical) return like(Representation::logical);
  return "record with padding there";
}

std::string with_article(const std::string& noun) {
  return (noun.starts_with('u') ? "an " : "a ") + noun;
}

class Writer {
 public:
  Writer(const Transfer& transfer, const Caller& caller, const Variable& variable,
         const Disagreement& found)
      : transfer_(transfer),
        call_(caller.function),
        site_(caller.frame.site),
        variable_(variable),
        found_(found),
        record_(*found.declared.element) {}

  Finding write() const {
    switch (found_.cause) {
      case Cause::shape:
        return wrong_shape();
      case Cause::extent:
      case Cause::stride:
        return wrong_step();
      case Cause::member_offset:
        return wrong_offset();
      default:
        return transfer_.role == Transfer::Role::argument ? wrong_argument() : wrong_type();
    }
  }

 private:
  bool is_fortran() const { return variable_.language == Language::fortran; }
  std::string_view verb() const { return transfer_.access == Access::read ? "reads" : "writes"; }

  Note first_bad() const {
    const Range bytes = Range::sized(found_.address, found_.primitive->size);
    const auto element = first_element_touching(transfer_.region, Range::sized(bytes.begin, 1));
    const bool is_padding = found_.declared.leaf_at(bytes.begin).type == nullptr;
    return {
        "first bad",
        fmt::format("element {} of {}, {} at bytes {} to {}: {}{}", element ? element->copy + 1 : 1,
                    transfer_.region.count, found_.primitive->name,
                    bytes.begin - variable_.bytes.begin, bytes.end - 1 - variable_.bytes.begin,
                    is_padding ? "padding in " : "", designator(variable_, bytes.begin))};
  }

  Note picture(const Region& region, Address start, Address focus,
               const std::string& caption) const {
    return draw_layouts(found_.declared, region, start, focus, caption);
  }

  std::string step_fix() const {
    if (found_.cause == Cause::stride)
      return fmt::format("give the vector a stride of {} with MPI_Type_create_hvector",
                         bytes_text(record_.size));
    std::string resize =
        fmt::format("resize the datatype to {} with MPI_Type_create_resized", record_.size);
    const bool can_pad = found_.step > record_.size && found_.step < 2 * record_.size;
    if (can_pad)
      return fmt::format("pad {} to {}, or {}", record_.name, bytes_text(found_.step), resize);
    if (is_fortran()) return resize;
    return fmt::format("{}(type, 0, sizeof({}), &resized)", resize, record_.name);
  }

  Finding wrong_step() const {
    const bool is_extent = found_.cause == Cause::extent;
    const Address first = found_.start + found_.stepping->true_span.begin;
    const Address start =
        found_.declared.element_start(std::max(first, found_.declared.bytes.begin));
    // The nearest whole number of records is what was meant.
    const Count records = std::max<Count>((found_.step + record_.size / 2) / record_.size, 1);
    const Region shown{found_.start, is_extent ? 3 : 1, found_.stepping};
    Finding finding{Kind::extent_mismatch,
                    Severity::error,
                    fmt::format("{} steps through '{}' by {}, but its elements are {} apart", call_,
                                variable_.name, bytes_text(found_.step), record_.size),
                    {first_bad(),
                     {"cause", fmt::format("{} is {} long, but the datatype steps by {}",
                                           record_.name, bytes_text(record_.size), found_.step)}}};
    if (found_.step > 0 && found_.stepping->span_of(shown.count))
      finding.notes.push_back(
          picture(shown, start, first + found_.step,
                  fmt::format("{} 2 is looked for {}", is_extent ? "element" : "block",
                              distance_text(found_.step - records * record_.size))));
    finding.notes.push_back({"fix", step_fix()});
    return finding;
  }

  Finding wrong_offset() const {
    const Address start = found_.declared.element_start(found_.address);
    const std::string_view primitive = found_.primitive->name;
    const DeclaredType::Member* member =
        found_.member ? found_.declared.leaf_at(*found_.member).member : nullptr;
    std::string cause = fmt::format("the datatype has {} at byte {} of {}", primitive,
                                    found_.address - start, record_.name);
    std::string caption = fmt::format("no member starts where this {} does", primitive);
    std::string fix = fmt::format("take the displacements from {}",
                                  is_fortran() ? "MPI_Get_address" : "offsetof");
    if (member != nullptr) {
      const Offset late_by = found_.address - *found_.member;
      cause += fmt::format(", but '{}' is at byte {}", member->name, *found_.member - start);
      caption = fmt::format("'{}' is looked for {}", member->name, distance_text(late_by));
      fix += fmt::format(": that of '{}' is {}", member->name, *found_.member - start);
    }
    return {
        Kind::extent_mismatch,
        Severity::error,
        fmt::format("{}'s datatype does not have the member offsets of {}", call_, record_.name),
        {first_bad(),
         {"cause", cause},
         picture(transfer_.region, start, found_.address, caption),
         {"fix", fix}}};
  }

  Finding wrong_shape() const {
    const Recipe& recipe = found_.stepping->recipe;
    const auto list = [&](const std::vector<Count>& sizes) {
      std::string text;
      for (const Count size : sizes)
        text += (text.empty() ? "" : ", ") + (size > 0 ? std::to_string(size) : "n");
      return is_fortran() ? "[" + text + "]" : "{" + text + "}";
    };
    std::vector<Count> given;
    std::vector<Count> declared;
    given.reserve(recipe.axes.size());
    for (const Axis& axis : recipe.axes) given.push_back(axis.size);
    for (std::size_t rank = variable_.shape.size() - given.size(); rank < variable_.shape.size();
         ++rank)
      declared.insert(is_fortran() ? declared.begin() : declared.end(),
                      variable_.shape[rank].length);
    const auto order_name = [](bool fortran) {
      return fortran ? "MPI_ORDER_FORTRAN" : "MPI_ORDER_C";
    };
    return {
        Kind::extent_mismatch,
        Severity::warning,
        fmt::format("{}'s subarray is of an array with another shape than '{}'", call_,
                    variable_.name),
        {{"cause", fmt::format("the subarray's sizes are {} in {}, but '{}' is {}", list(given),
                               order_name(recipe.order == Order::fortran), variable_.name,
                               declaration_text(variable_))},
         {"fix", fmt::format("give the whole array's sizes, ghost cells included: {} in {}, with "
                             "starts that count from 0",
                             list(declared), order_name(is_fortran()))}}};
  }

  Finding wrong_argument() const {
    const Leaf leaf = found_.declared.leaf_at(found_.address);
    const std::string declared = leaf.type != nullptr ? leaf.type->name : record_.name;
    const std::string_view primitive = found_.primitive->name;
    std::string wanted = with_article(meaning_of(*found_.primitive));
    if (primitive == "MPI_AINT") wanted = is_fortran() ? "integer(MPI_ADDRESS_KIND)" : "MPI_Aint";
    if (primitive == "MPI_OFFSET")
      wanted = is_fortran() ? "integer(MPI_OFFSET_KIND)" : "MPI_Offset";
    if (primitive == "MPI_COUNT") wanted = is_fortran() ? "integer(MPI_COUNT_KIND)" : "MPI_Count";
    if (primitive == "MPI_INT" || primitive == "MPI_INTEGER")
      wanted = is_fortran() ? "integer" : "int";
    return {Kind::type_mismatch,
            Severity::error,
            fmt::format("{} {} its {} as {}, but '{}' is {}", call_, verb(), transfer_.argument,
                        wanted, variable_.name, declared),
            {{"cause", fmt::format("each entry of {} is {}", transfer_.argument,
                                   with_article(meaning_of(*found_.primitive)))},
             {"fix", fmt::format("declare '{}' as {}", variable_.name, wanted)}}};
  }

  // The cause and the fix where the bytes are not the data, but the way to it.
  std::vector<Note> indirection_notes(const DeclaredType& type, const std::string& part) const {
    if (is_fortran())
      return {
          {"cause", fmt::format("{} only describes its data, which lies elsewhere", part)},
          {"fix", fmt::format("transfer {} in a call of its own, or pack it with MPI_Pack", part)}};
    if (type.owns_outside_memory)
      return {
          {"cause",
           fmt::format("a {} holds pointers to its contents, which mean nothing in another process",
                       type.name)},
          {"fix", type.name.starts_with("std::vector") || type.name == "std::string"
                      ? fmt::format("pass {0}.data(), with {0}.size() as the count", part)
                      : "copy the contents into a std::vector, and pass its data()"}};
    const bool is_whole = variable_.element == &type;
    const bool is_scalar = is_whole && variable_.shape.empty() && !variable_.is_pointee;
    const std::string fix =
        is_scalar ? fmt::format("pass {0}, not &{0}", part)
        : is_whole
            ? fmt::format("pass {} if the rows are one block, or else transfer each row", part)
            : fmt::format("leave {} out of the datatype, and transfer what it points to apart",
                          part);
    return {{"cause", fmt::format("{} is a pointer: its bytes are an address, not the data", part)},
            {"fix", fix}};
  }

  std::string_view promoting_flag(const DeclaredType& type) const {
    const bool is_real = type.kind == TypeKind::floating || type.kind == TypeKind::complex;
    const std::string_view flag = is_real ? "-fdefault-real-8" : "-fdefault-integer-8";
    return type.size == 2 * found_.primitive->size && was_compiled_with(site_, flag) ? flag : "";
  }

  // The types agree, but the element starts in the middle of one.
  Finding straddling(const std::string& part) const {
    return {Kind::extent_mismatch,
            Severity::error,
            fmt::format("{} {} an {} that starts inside {}", call_, verb(), found_.primitive->name,
                        part),
            {first_bad(),
             {"cause", "a displacement in bytes is no multiple of the element's size"},
             {"fix", "multiply displacements that count elements by the element's size"}}};
  }

  Finding wrong_type() const {
    const Leaf leaf = found_.declared.leaf_at(found_.address);
    const DeclaredType& type = leaf.type != nullptr ? *leaf.type : record_;
    const std::string part = designator(variable_, found_.address);
    const bool is_whole = variable_.element == &type;
    const Primitive& primitive = *found_.primitive;
    if (meaning_of(primitive) == meaning_of(type)) return straddling(part);
    Finding finding{Kind::type_mismatch,
                    found_.cause == Cause::signedness ? Severity::warning : Severity::error,
                    fmt::format("{} {} '{}' as {}, but it is {}", call_, verb(),
                                is_whole ? variable_.name : part, primitive.name, type.name),
                    {first_bad()}};
    if (type.owns_outside_memory || type.kind == TypeKind::pointer ||
        type.kind == TypeKind::descriptor) {
      for (Note& note : indirection_notes(type, part)) finding.notes.push_back(std::move(note));
      return finding;
    }
    finding.notes.push_back({"cause", fmt::format("{} is {}, but {} is {}", primitive.name,
                                                  with_article(meaning_of(primitive)), type.name,
                                                  with_article(meaning_of(type)))});
    if (const std::string_view flag = promoting_flag(type); !flag.empty())
      finding.notes.back().text +=
          fmt::format(". {} widens the program's default kinds, but not MPI's datatypes", flag);
    if (record_.kind == TypeKind::record)
      finding.notes.push_back(picture(transfer_.region,
                                      found_.declared.element_start(found_.address), found_.address,
                                      fmt::format("{} taken for {}", type.name, primitive.name)));
    const std::string_view right = mpi_name_of(type, variable_.language);
    const bool needs_struct =
        !transfer_.region.type->has_explicit_parts && record_.kind == TypeKind::record;
    finding.notes.push_back(
        {"fix", needs_struct || right.empty()
                    ? fmt::format("build a datatype that matches {}: `mpisan layout` prints one",
                                  record_.name)
                    : fmt::format("use {} for {}", right, type.name)});
    return finding;
  }

  const Transfer& transfer_;
  std::string_view call_;
  Site site_;
  const Variable& variable_;
  const Disagreement& found_;
  const DeclaredType& record_;
};

}  // namespace

std::optional<Finding> check_declaration(const Transfer& transfer, const Caller& caller,
                                         const Variable& variable) {
  const std::optional<Disagreement> found = find_disagreement(transfer, variable);
  if (!found) return std::nullopt;
  return Writer(transfer, caller, variable, *found).write();
}

}  // namespace mpisan
