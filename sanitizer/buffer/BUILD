load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "buffer",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/debuginfo",
        "//sanitizer/heap",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)
