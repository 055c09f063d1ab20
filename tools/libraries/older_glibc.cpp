// The static C++ library imports arc4random for std::random_device. mpisan uses neither, but the
// import alone would ask for glibc 2.36, which many clusters lack.
#include <cstdlib>

extern "C" [[gnu::visibility("hidden")]] unsigned older_glibc_arc4random() __asm__("arc4random");
unsigned older_glibc_arc4random() { std::abort(); }
