#include "sanitizer/exchange/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "sanitizer/base/immortal.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/exchange/wire.h"
#include "sanitizer/process/module.h"
#include "sanitizer/report/record.h"
#include "sanitizer/stack/python.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

constexpr std::size_t longest_text = 400;
constexpr std::size_t longest_name = 28;

// The symbolizer knows a module by its address, so each is made once.
const Module& module_of(const Description& description) {
  static constinit Lock lock;
  static Immortal<std::list<Module>> modules;
  const Guard guard(lock);
  for (const Module& known : *modules) {
    if (known.path == description.module && known.notes == description.module_notes) return known;
  }
  Module& module = modules->emplace_back();
  module.path = description.module;
  module.notes = description.module_notes;
  return module;
}

}  // namespace

Description Description::of(const Origin& origin, const Typemap* type, std::string_view operation) {
  Description description;
  description.function = origin.function;
  description.operation = operation;
  description.site = origin.site;
  if (const Module* module = module_at(origin.site.return_address - 1)) {
    description.module = module->path;
    description.module_notes = module->notes;
    description.module_offset = origin.site.return_address - module->bias;
  } else if (const PythonLine* line = python_line_at(origin.site)) {
    description.script_line = short_location({line->function, line->file, line->number});
  }
  if (type != nullptr) {
    description.datatype = to_text(*type);
    description.size = type->size;
    description.signature = type->signature;
    description.outline = outline_of(*type);
  }
  return description;
}

std::string Description::encode() const {
  WireWriter wire;
  for (const std::string* text :
       {&function, &operation, &module, &module_notes, &script_line, &datatype})
    wire.put_text(std::string_view(*text).substr(0, longest_text));
  wire.put(site);
  wire.put(module_offset);
  wire.put(size);
  wire.put(signature);
  wire.put(outline.repeats);
  for (const Outline::Stretch& stretch : outline.stretches) {
    wire.put_text(std::string_view(stretch.name).substr(0, longest_name));
    wire.put(stretch.representation);
    wire.put(static_cast<std::int16_t>(stretch.size));
    wire.put(stretch.elements);
  }
  return std::move(wire.bytes);
}

Description Description::decode(std::string_view bytes) {
  WireReader wire(bytes);
  Description result;
  for (std::string* text : {&result.function, &result.operation, &result.module,
                            &result.module_notes, &result.script_line, &result.datatype})
    *text = wire.get_text();
  result.site = wire.get<Site>();
  result.module_offset = wire.get<Offset>();
  result.size = wire.get<Offset>();
  result.signature = wire.get<Signature>();
  result.outline.repeats = wire.get<bool>();
  while (!wire.rest().empty()) {
    result.outline.stretches.push_back({std::string(wire.get_text()), wire.get<Representation>(),
                                        std::max<Offset>(wire.get<std::int16_t>(), 1),
                                        wire.get<Count>()});
  }
  return result;
}

std::string Description::call_text() const {
  if (!script_line.empty()) return fmt::format("{} at {}", function, script_line);
  const std::vector<SourceLocation> lines = symbolize(module_of(*this), module_offset);
  const auto users = std::find_if(lines.begin(), lines.end(),
                                  [](const SourceLocation& line) { return line.is_users; });
  const SourceLocation& line = users == lines.end() ? lines.back() : *users;
  return fmt::format("{} at {}", function,
                     short_location({line.function, line.file, line.line, module, module_offset}));
}

std::string Description::data_text(Count count) const {
  if (count == 0 || datatype.empty()) return "no data";
  return fmt::format("{} x {} ({} bytes)", count, datatype, count * size);
}

std::vector<Site> stack_from(Site site) {
  std::vector<Site> stack = backtrace(MPISAN_CALLER_FRAME());
  stack.erase(stack.begin(), std::find(stack.begin(), stack.end(), site));
  if (stack.empty()) stack.push_back(site);
  return stack;
}

}  // namespace mpisan
