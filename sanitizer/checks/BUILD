load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "checks",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/buffer",
        "//sanitizer/declared",
        "//sanitizer/extent",
        "//sanitizer/heap",
        "//sanitizer/loans",
        "//sanitizer/memory",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)
