#pragma once

#include "runtime/datatypes/construction.h"

// Programs often build the same few datatypes for each exchange, and free them after it. Giving
// them the same typemaps again saves the building, and lets every cache keyed by a typemap hit.
namespace mpisan {

// The typemap that this site last built from the same arguments, or null.
TypemapPtr recall_typemap(const Construction& construction, const Typemap* old_type, Site site);

// Keeps it only if it is small: the program may have freed it, and expect its memory back.
void remember_typemap(const TypemapPtr& type);

}  // namespace mpisan
