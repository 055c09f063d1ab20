load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "datatypes",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//runtime:users"],
    deps = [
        "//runtime/handles:handle_table",
        "//sanitizer/extent",
        "//sanitizer/report",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)
