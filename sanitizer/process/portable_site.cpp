#include "sanitizer/process/portable_site.h"

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/text.h"
#include "sanitizer/process/loaded_files.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

constexpr int offset_bits = 32;
constexpr Address offset_mask = (Address{1} << offset_bits) - 1;

// The notes hold the build ID, which tells two builds of one program apart.
Address mark_of(const Module& module) {
  const std::string identity = std::string(base_name(module.path)) + module.notes;
  return static_cast<Address>(std::hash<std::string>{}(identity) << offset_bits);
}

std::vector<Address> address_in_each_module() {
  std::vector<Address> addresses;
  for_each_loaded_file([&](const LoadedFile& file) {
    Address last = 0;
    file.for_each_segment(PT_LOAD, [&](Range bytes) { last = bytes.begin; });
    addresses.push_back(last);
  });
  return addresses;
}

}  // namespace

Site portable_site(Site local) {
  static constinit GrowOnlyMap<Site> known;
  if (!local) return {};
  return known.find_or_add(local.return_address, [&] {
    const Module* module = module_at(local.return_address);
    if (module == nullptr || local.return_address - module->bias > offset_mask) return Site{};
    return Site{mark_of(*module) | (local.return_address - module->bias)};
  });
}

Site local_site(Site portable) {
  if (!portable) return {};
  for (const Address address : address_in_each_module()) {
    const Module* module = module_at(address);
    if (module != nullptr && mark_of(*module) == (portable.return_address & ~offset_mask))
      return {module->bias + (portable.return_address & offset_mask)};
  }
  return {};
}

}  // namespace mpisan
