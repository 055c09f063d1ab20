load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "windows",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    mpi_deps = [
        "//runtime/call:call",
        "//runtime/operations:operations",
        "//runtime/peers:peers",
    ],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/checks",
        "//sanitizer/memory",
        "//sanitizer/one_sided",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
)
