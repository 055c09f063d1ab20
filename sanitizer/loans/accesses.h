#pragma once

#include <atomic>
#include <memory>

#include "sanitizer/shadow/shadow.h"

// Judges the program's loads, stores and frees that meet a loan.
namespace mpisan {

// Reports the accesses that the shadow back end has only logged so far.
void report_logged_accesses(const Frame& frame);

// Memory that the program may use freely, but whose accesses go to `on_watched_access`. That says
// whether it was watching those bytes.
std::unique_ptr<TagRecord> watch(Range bytes, Range object);
void unwatch(Range bytes, std::unique_ptr<TagRecord> record);
inline std::atomic<bool (*)(const TaggedAccess& access, Site site)> on_watched_access{nullptr};

// Connects the loans to free() and to the shadow back end.
void start_loans();

}  // namespace mpisan
