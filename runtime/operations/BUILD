load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "operations",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    mpi_deps = [
        "//runtime/call:call",
        "//runtime/callbacks:callbacks",
        "//runtime/peers:peers",
    ],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/checks",
        "//sanitizer/loans",
        "//sanitizer/one_sided:contacts",
        "//sanitizer/shadow",
    ],
)

filegroup(
    name = "table_sources",
    srcs = ["request.cpp"],
    visibility = ["//tests/memory:__pkg__"],
)
