load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

# The checks across ranks. peers.h is the place to start reading.
for_each_mpi(
    mpisan_library,
    name = "peers",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    mpi_deps = ["//runtime/call:call"],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/exchange",
        "//sanitizer/interposers:thread_count",
        "//sanitizer/options",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
)
