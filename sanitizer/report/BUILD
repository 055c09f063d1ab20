load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "report",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/debuginfo",
        "//sanitizer/options",
        "//tools/libraries:fmt",
    ],
)
