load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "options",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/kinds",
        "//tools/libraries:fmt",
    ],
)
