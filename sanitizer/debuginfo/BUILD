load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "debuginfo",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/process",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
        "//tools/libraries:libdw",
    ],
)
