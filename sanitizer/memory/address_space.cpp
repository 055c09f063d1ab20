#include "sanitizer/memory/address_space.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "sanitizer/base/immortal.h"
#include "sanitizer/base/lock.h"
#include "sanitizer/process/loaded_files.h"

namespace mpisan {
namespace {

struct Table {
  std::vector<Mapping> mappings;  // Ascending.
  bool may_have_device_addresses = false;

  const Mapping* find(Address address) const {
    const auto after = std::partition_point(mappings.begin(), mappings.end(),
                                            [&](auto& each) { return each.bytes.end <= address; });
    return after != mappings.end() && after->bytes.contains(address) ? &*after : nullptr;
  }

  void append(const Mapping& mapping) {
    if (mapping.bytes.empty()) return;
    Mapping* last = mappings.empty() ? nullptr : &mappings.back();
    if (last != nullptr && last->bytes.end == mapping.bytes.begin &&
        last->storage == mapping.storage && last->is_writable == mapping.is_writable &&
        last->may_be_device == mapping.may_be_device) {
      last->bytes.end = mapping.bytes.end;
    } else {
      mappings.push_back(mapping);
    }
  }
};

std::vector<Range> loaded_segments() {
  std::vector<Range> segments;
  for_each_loaded_file([&](const LoadedFile& file) {
    file.for_each_segment(PT_LOAD, [&](Range bytes) { segments.push_back(bytes); });
  });
  std::sort(segments.begin(), segments.end(), [](Range a, Range b) { return a.begin < b.begin; });
  return segments;
}

// Not libOpenCL: hwloc loads that into MPI programs on machines without any GPU.
bool is_gpu_driver(std::string_view path) {
  constexpr std::array<std::string_view, 7> names{"/dev/nvidia",  "/dev/dri",   "/dev/kfd",
                                                  "/libcuda",     "/libamdhip", "/libhsa-runt",
                                                  "/libze_loader"};
  return std::any_of(names.begin(), names.end(),
                     [&](auto name) { return path.find(name) != std::string_view::npos; });
}

Mapping parse_mapping(const char* line, Table& table) {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::array<char, 5> rights{};
  int path_start = 0;
  std::sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %*s %*s %*s %n", &begin, &end, rights.data(),
              &path_start);
  const std::string_view path = line + path_start;
  const bool is_gpus = is_gpu_driver(path);
  table.may_have_device_addresses |= is_gpus;
  Mapping mapping{{static_cast<Address>(begin), static_cast<Address>(end)}};
  if (path.starts_with("[stack]")) mapping.storage = Storage::stack;
  if (path.starts_with("[heap]")) mapping.storage = Storage::heap;
  mapping.is_writable = rights[1] == 'w';
  mapping.may_be_device = rights[0] != 'r' || (is_gpus && path.starts_with("/dev/"));
  return mapping;
}

Table read_table() {
  Table table;
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  table.may_have_device_addresses = maps == nullptr;
  if (maps == nullptr) return table;
  const std::vector<Range> segments = loaded_segments();
  auto segment = segments.begin();
  char* line = nullptr;
  std::size_t capacity = 0;
  while (getline(&line, &capacity, maps) > 0) {
    Mapping rest = parse_mapping(line, table);
    if (rest.bytes.begin < 0) continue;  // The kernel's.
    // The kernel merges an image's zero-filled data with any anonymous mapping beside it.
    while (segment != segments.end() && segment->begin < rest.bytes.end) {
      const Range image = segment->intersection(rest.bytes);
      if (!image.empty()) {
        table.append(
            {{rest.bytes.begin, image.begin}, rest.storage, rest.is_writable, rest.may_be_device});
        table.append({image, Storage::global, rest.is_writable, rest.may_be_device});
        rest.bytes.begin = image.end;
      }
      if (segment->end > rest.bytes.end) break;
      ++segment;
    }
    table.append(rest);
  }
  std::free(line);
  std::fclose(maps);
  return table;
}

constinit Lock table_lock;
Table& shared_table() {
  static Immortal<Table> table;
  return *table;
}

struct RecentGlobals {
  std::array<Mapping, 4> mappings{};
  unsigned next = 0;
};
constinit thread_local RecentGlobals recent;

std::optional<Mapping> look_up(Address address) {
  const Guard guard(table_lock);
  const Table& table = shared_table();
  if (const Mapping* mapping = table.find(address)) return *mapping;
  if (!table.may_have_device_addresses || is_near_null(address)) return std::nullopt;
  return Mapping{.bytes = Range::sized(address, 1), .may_be_device = true};
}

}  // namespace

void refresh_mappings() {
  Table table = read_table();
  recent = {};
  const Guard guard(table_lock);
  std::swap(shared_table(), table);
}

std::optional<Mapping> find_mapping(Address address) {
  std::optional<Mapping> mapping = look_up(address);
  if (!mapping && !is_near_null(address)) {
    refresh_mappings();
    mapping = look_up(address);
  }
  if (mapping && mapping->storage == Storage::global) {
    recent.mappings[recent.next++ % recent.mappings.size()] = *mapping;
  }
  return mapping;
}

const Mapping* find_recent_global(Address address) {
  for (const Mapping& mapping : recent.mappings) {
    if (mapping.bytes.contains(address)) return &mapping;
  }
  return nullptr;
}

}  // namespace mpisan
