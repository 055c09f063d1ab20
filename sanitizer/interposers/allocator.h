#pragma once

namespace mpisan {

// Starts indexing the heap in the way that suits shadow(). Blocks from before stay unknown.
void start_allocator_interposer();

// Gives back the freed blocks that the calling thread holds, before it ends.
void release_held_blocks();

}  // namespace mpisan
