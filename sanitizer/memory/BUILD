load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "memory",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/heap",
        "//sanitizer/process",
    ],
)
