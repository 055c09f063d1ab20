load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "callbacks",
    srcs = glob(
        [
            "*.cpp",
            "*.h",
        ],
        exclude = ["callbacks.h"],
    ),
    hdrs = ["callbacks.h"],
    mpi_deps = ["//runtime/call:call"],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/buffer",
        "//sanitizer/debuginfo",
        "//sanitizer/heap",
        "//sanitizer/loans",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/machine",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
)
