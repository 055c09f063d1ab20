#pragma once

namespace mpisan {

// Gives back what the runtime's operator delete has kept for this thread, which is ending.
void release_spare_blocks();

}  // namespace mpisan
