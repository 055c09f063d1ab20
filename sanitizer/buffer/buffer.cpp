#include "sanitizer/buffer/buffer.h"

#include <fmt/core.h>

#include "sanitizer/debuginfo/notation.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

std::optional<MemoryObject> object_known_to_shadow(Address address) {
  const auto block = heap::find(address);
  if (const Site site = block ? heap::allocated_at(*block) : Site{}) {
    return MemoryObject{*block, Storage::heap, site};
  }
  if (auto near = shadow().object_near(address); near && near->bytes.contains(address)) return near;
  return block ? std::optional(MemoryObject{*block, Storage::heap}) : std::nullopt;
}

std::optional<MemoryObject> declared_object(const std::optional<Variable>& variable) {
  if (!variable || !variable->object) return std::nullopt;
  return MemoryObject{*variable->object, variable->storage};
}

std::string_view storage_text(Storage storage) {
  switch (storage) {
    case Storage::heap:
      return "on the heap";
    case Storage::stack:
      return "on the stack";
    case Storage::global:
      return "in static storage";
    case Storage::mapped:
      break;
  }
  return "of mapped memory";
}

std::string declared_text(const Variable& variable) {
  const DeclaredType& element = *variable.element;
  const Count length = element.size > 0 ? variable.bytes.size() / element.size : 1;
  return length == 1 ? element.name : fmt::format("{} x {}", length, element.name);
}

}  // namespace

std::optional<MemoryObject> object_at(Address address, const Frame& caller) {
  if (auto object = object_known_to_shadow(address)) return object;
  return declared_object(find_variable(address, std::nullopt, caller));
}

Buffer identify_buffer(const char* argument, Address address, const Frame& caller) {
  Buffer buffer{argument, address, object_known_to_shadow(address),
                find_variable(address, heap::find(address), caller)};
  if (!buffer.object) buffer.object = declared_object(buffer.variable);
  return buffer;
}

std::string name_of(const Buffer& buffer) {
  if (buffer.variable) return fmt::format("'{}'", buffer.variable->name);
  if (buffer.object && !buffer.object->name.empty())
    return fmt::format("'{}'", buffer.object->name);
  return fmt::format("its {}", buffer.argument);
}

Note buffer_note(const Buffer& buffer) {
  const std::string name = name_of(buffer);
  std::string text =
      name.starts_with('\'')
          ? name
          : fmt::format("{} = {:#x}", buffer.argument, static_cast<std::uint64_t>(buffer.address));
  if (buffer.variable) text += ", " + declared_text(*buffer.variable);
  if (!buffer.object) return {"buffer", text};
  const MemoryObject& object = *buffer.object;
  const bool is_part = buffer.variable && buffer.variable->bytes.size() < object.bytes.size();
  text += fmt::format(", {}{} {}", is_part ? "within " : "", bytes_text(object.bytes.size()),
                      storage_text(object.storage));
  // A line of the C++ library's allocator would tell the user nothing.
  const bool has_site = object.allocated_at && symbolize(object.allocated_at).back().is_users;
  return {"buffer", text, "allocated", has_site ? object.allocated_at : Site{}};
}

Note datatype_note(const Region& region) {
  const Typemap& type = *region.type;
  std::string text = fmt::format("{} x {}", region.count, to_text(type));
  if (type.shape != Typemap::Shape::primitive) {
    text += fmt::format(", extent {}", type.bounds.extent);
    if (type.bounds.lower_bound != 0) text += fmt::format(" from {}", type.bounds.lower_bound);
  }
  return {"datatype", text, "built", type.built_at};
}

std::string element_text(const Element& element, const Region& region, const Buffer& buffer) {
  std::string text = fmt::format("element {} of {}", element.copy + 1, region.count);
  if (element.member) {
    text += fmt::format(", member {} ({})", *element.member + 1, element.type->name);
  } else if (region.type->elements > 1) {
    text += fmt::format(", its {} number {} of {}", element.type->name, element.ordinal + 1,
                        region.type->elements);
  }
  const Address base = buffer.object ? buffer.object->bytes.begin : buffer.address;
  text += fmt::format(", bytes {} to {}", element.bytes.begin - base, element.bytes.end - 1 - base);
  if (buffer.variable && buffer.variable->bytes.contains(element.bytes.begin)) {
    text += fmt::format(": {}", designator(*buffer.variable, element.bytes.begin));
  }
  return text;
}

}  // namespace mpisan
