load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "lifetime",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    alwayslink = True,
    mpi_deps = [
        "//runtime/call:call",
        "//runtime/operations:operations",
        "//runtime/windows:windows",
    ],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/exchange",
        "//sanitizer/heap",
        "//sanitizer/interposers",
        "//sanitizer/loans",
        "//sanitizer/options",
        "//sanitizer/report",
        "//sanitizer/shadow:backends",
        "//tools/libraries:fmt",
    ],
)
