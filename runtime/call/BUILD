load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "call",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    mpi_deps = [
        "//runtime/datatypes:datatypes",
        "//runtime/handles:handles",
        "//runtime/job:job",
        "//runtime/library:library",
    ],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/checks",
        "//sanitizer/heap",
        "//sanitizer/loans",
        "//sanitizer/one_sided:contacts",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//tools/libraries:fmt",
    ],
)
