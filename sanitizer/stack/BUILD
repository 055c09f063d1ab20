load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "stack",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/machine",
        "//sanitizer/process",
        "//tools/libraries:libdw",
    ],
)
