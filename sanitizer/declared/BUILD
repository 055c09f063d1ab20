load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "declared",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/debuginfo",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)
