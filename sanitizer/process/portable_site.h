#pragma once

#include "sanitizer/base/site.h"

// Each process loads its code at addresses of its own. A portable site names a module and an
// offset in it instead, and so means the same in any process that has loaded that module.
namespace mpisan {

// It neither locks nor allocates for a site that it has seen.
Site portable_site(Site local);

// Empty if this process has not loaded that module. Slow.
Site local_site(Site portable);

}  // namespace mpisan
